import { randomUUID } from 'node:crypto';
import { until } from '../../base/abort.ts';
import { CompereError, usageError } from '../../base/errors.ts';
import { isObject, parseJson } from '../../base/json.ts';
import { QuestionDesk } from '../../conversation/questions/desk.ts';
import type { Log } from '../../history/log.ts';
import { phrasebookFor } from '../../language/index.ts';
import type { Offer } from '../../reasoning/engine.ts';
import { withTools } from '../../runtime/by-hand.ts';
import type { Ask } from '../../tools/asking.ts';
import type { Gate } from '../../tools/gate.ts';
import type { Progress } from '../../tools/source.ts';
import { withInlineMedia } from '../chat-events.ts';
import { describeDisplay } from '../chat-text.ts';
import { agentFrom, type CommandOptions, stopSignal, withRuntime } from '../context.ts';
import { lineReader } from '../lines.ts';
import { print, printNote, table } from '../output.ts';

const SUMMARY_LENGTH = 100;

export function listTools(options: CommandOptions): Promise<void> {
  return withOffer(options, async ({ tools, unavailable }) => {
    const rows = tools.map(({ name, description }) => [name, summary(description)]);
    print(
      options,
      tools,
      rows.length > 0 ? table([['TOOL', 'DESCRIPTION'], ...rows]) : 'There are no tools.',
    );
    if (tools.length === 0 && unavailable.length > 0) process.exitCode = 1;
  });
}

export function callTool(tool: string, json = '{}', options: CommandOptions): Promise<void> {
  const args = parseJson(json);
  if (!isObject(args))
    throw usageError('The arguments are not a JSON object.', `Write them like '{"name": "value"}'.`);
  return withOffer(options, async (_, gate, log) => {
    const outcome = await gate.call({ call: randomUUID(), tool, arguments: args });
    const { ok, misused, displays } = outcome;
    const text = outcome.detail ?? outcome.text;
    await log.stored();
    const inlined = await Promise.all(
      displays.map((display) => withInlineMedia(display, (id) => log.blob(id))),
    );
    const links = displays
      .filter(({ operation }) => operation !== 'display_text')
      .map(describeDisplay)
      .filter(Boolean);
    const result = { tool, ok, ...(ok ? { text } : { error: text }), displays: inlined };
    print(options, result, ok ? [text, ...links].join('\n') : '');
    if (misused) throw usageError(text, 'See `compere tools list --json`.');
    if (!ok) throw new CompereError('failed', text);
  });
}

async function withOffer(
  options: CommandOptions,
  use: (offer: Offer, gate: Gate, log: Log) => Promise<void>,
): Promise<void> {
  const agent = await agentFrom(options, { needsModel: false });
  const operator = { askWith: askOnTerminal, onProgress: showProgress, signal: stopSignal };
  await withRuntime((runtime) =>
    withTools(runtime, agent, operator, async ({ catalogue, gate }, log) => {
      await until(catalogue.settled(), stopSignal);
      await use(await catalogue.offer(), gate, log);
    }),
  );
}

/** Typing out a call is consent to exactly that call. A tool's own questions are answered on stdin. */
function askOnTerminal(log: Log): Ask {
  let readLine: ReturnType<typeof lineReader> | undefined;
  const desk: QuestionDesk = new QuestionDesk({
    log,
    book: phrasebookFor('en'),
    send: (event) => event.type === 'unanswered' && printNote(event.message),
    async say(text) {
      printNote(text);
      const line = await (readLine ??= lineReader(stopSignal))('Answer: ');
      if (line === undefined) desk.withdraw();
      else desk.hear(line);
    },
  });
  return async (call, question, signal) => {
    if (question.kind === 'url') printNote(question.url);
    return question.kind === 'approval' ? { answer: { choice: 'once' } } : desk.ask(call, question, signal);
  };
}

function showProgress(_: string, { progress, total, message }: Progress): void {
  printNote(
    [total ? `${progress} of ${total}` : progress, message].filter((part) => part !== undefined).join(': '),
  );
}

function summary(description: string): string {
  return description.length > SUMMARY_LENGTH ? `${description.slice(0, SUMMARY_LENGTH - 1)}…` : description;
}
