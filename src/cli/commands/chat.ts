import { onAbort, until } from '../../base/abort.ts';
import { CompereError, explain } from '../../base/errors.ts';
import type { Conversation } from '../../conversation/conversation.ts';
import { MAX_TEXT_LENGTH } from '../../protocol/commands.ts';
import { EngineName, type ServerEvent } from '../../protocol/events.ts';
import { TERMINAL } from '../../runtime/runtime.ts';
import { type ChatEvent, toChatEvents, toRequest, withInlineMedia } from '../chat-events.ts';
import { textChat } from '../chat-text.ts';
import { agentFrom, type CommandOptions, stopSignal, withRuntime } from '../context.ts';
import { lineReader } from '../lines.ts';
import { printJson, printWarning } from '../output.ts';

type Show = (event: ChatEvent) => unknown;

export async function chat(options: CommandOptions & { resume?: string }): Promise<void> {
  const warn = options.json ? (message: string) => printJson({ type: 'warning', message }) : printWarning;
  try {
    const agent = await agentFrom(options, { warn });
    await withRuntime(
      (runtime) =>
        runtime.withLog(agent, options.resume, async (lease) => {
          const opening = runtime.converse(agent, { role: 'operator', channel: TERMINAL }, { lease });
          const conversation = await until(opening, stopSignal);
          onAbort(stopSignal, () => void conversation.end('stopped'));
          await converse(
            conversation,
            options.json ? jsonChat(conversation) : textChat(conversation.face.name),
          );
          await conversation.end('stopped');
          const reason = await conversation.ended;
          if (reason === 'idle')
            warn('The chat was idle for too long. Use --idle-timeout -1 to keep it open.');
          if (reason === 'failed') {
            throw new CompereError('failed', 'The last turn could not be stored.', {
              remedy: `The earlier ones are kept: go on with \`compere chat --resume ${conversation.id}\`.`,
            });
          }
        }),
      { warn },
    );
  } catch (error) {
    if (options.json && !stopSignal.aborted) printJson({ type: 'error', message: explain(error) });
    throw error;
  }
}

function jsonChat(conversation: Conversation): Show {
  return async (event) =>
    printJson(event.type === 'display' ? await withInlineMedia(event, (id) => conversation.blob(id)) : event);
}

async function converse(conversation: Conversation, show: Show): Promise<void> {
  let shown: Promise<unknown> = Promise.resolve();
  const emit = (event: ChatEvent) => (shown = shown.then(() => show(event)));
  const over = new AbortController();
  let written: string[] = [];
  let asked: Extract<ServerEvent, { type: 'question' }> | undefined;

  const connection = conversation.connect(
    {
      send(event) {
        if (event.type === 'text') written.push(event.text);
        if (event.type === 'question') asked = event;
        for (const each of toChatEvents(event)) emit(each);
      },
      sendSpeech() {},
      close: () => over.abort(),
    },
    { after: Number.POSITIVE_INFINITY },
  );
  const { tools } = await conversation.ready();
  const names = tools.map(({ name }) => name).filter((name) => name.includes('/'));
  await emit({ type: 'ready', tools: names, conversation: conversation.id });
  void conversation.warmUp();

  const readLine = lineReader(over.signal);
  for (let text = await readLine('You: '); text !== undefined; text = await readLine('You: ')) {
    const engine = EngineName.safeParse(/^\/engine (\w+)$/.exec(text)?.[1]).data;
    if (engine) connection.command({ type: 'engine', engine });
    else if (text.length > MAX_TEXT_LENGTH) {
      emit({
        type: 'error',
        message: `That line is over ${MAX_TEXT_LENGTH} characters. Send a shorter one.`,
      });
    } else connection.command({ type: 'text', text });

    let answered: string | undefined;
    while ((await conversation.waiting()) === 'answer' && asked) {
      const { id, call, question } = asked;
      if (answered === id) emit(toRequest(call, question));
      answered = id;
      await shown;
      const line = await readLine('\nAnswer: ');
      const refusal =
        question.kind === 'approval' ? ({ choice: 'deny' } as const) : ({ action: 'decline' } as const);
      connection.command(
        line === undefined ? { type: 'answer', id, answer: refusal } : { type: 'text', text: line },
      );
    }
    await emit({ type: 'turn_end', text: written.reduce(joinRuns, '') });
    written = [];
  }
  await shown;
}

/** The text before a tool call and the text after it may have no space between them. */
function joinRuns(text: string, run: string): string {
  return /\S$/.test(text) && /^\S/.test(run) ? `${text} ${run}` : text + run;
}
