import { randomUUID } from 'node:crypto';
import * as z from 'zod/mini';
import { onAbort } from '../base/abort.ts';
import type { JsonObject } from '../base/json.ts';
import type { Context } from '../history/context.ts';
import type { Ledger } from '../history/ledger.ts';
import type { Log } from '../history/log.ts';
import type { BudgetedModel } from '../reasoning/budget.ts';
import { RUN_CODE } from '../reasoning/rlm.ts';
import { textOf, tokensIn } from '../reasoning/tokens.ts';
import { writtenBy } from '../reasoning/written.ts';
import { Sandbox, type SandboxRequest } from '../sandbox/sandbox.ts';
import { builtIn } from '../tools/built-in.ts';
import type { Listing } from '../tools/catalogue.ts';
import type { Outcome } from '../tools/gate.ts';
import { textsForModel } from '../tools/source.ts';
import type { Toolkit } from '../tools/toolkit.ts';

/** In one run. Each costs the operator money. */
const MOST_QUESTIONS = 50;
const QUESTIONS_AT_ONCE = 4;
const LATEST_RESULTS = 8;
const SUB_BRIEF = 'Answer exactly what is asked, briefly. Your answer is read by a program.';
const RESTARTED = 'The sandbox was restarted, so its globals are gone.';

export interface CodeRunnerOptions {
  log: Log;
  context: Context;
  ledger: Ledger;
  tools: Toolkit;
  signal: AbortSignal;
  model: BudgetedModel;
  isOffered(): boolean;
  /** The whole text of each document, by name. */
  documents(): Promise<Record<string, string>>;
}

interface Run {
  signal: AbortSignal;
  /** Each tool call that the code has made, with its outcome once it has one. */
  calls: { call: string; tool: string; outcome?: Outcome }[];
  questions: Promise<unknown>[];
}

/** The `run_code` tool. What the code asks of other tools passes the gate like any other call. */
export class CodeRunner {
  readonly listing: Listing;
  readonly #options: CodeRunnerOptions;
  readonly #sandbox = new Sandbox();
  readonly #givenResults = new Set<string>();

  constructor(options: CodeRunnerOptions) {
    this.#options = options;
    onAbort(options.signal, () => this.#sandbox.close());
    const tool = builtIn({
      name: RUN_CODE,
      description: 'Run JavaScript, and get back what it prints.',
      parameters: z.object({ code: z.string() }),
      // The sandbox has limits of its own, which leave out the time that a person takes.
      timeout: Number.POSITIVE_INFINITY,
      isOffered: options.isOffered,
      run: ({ code }, signal) => this.#run(code, signal),
    });
    this.listing = { ...tool, label: '' };
  }

  stop(): void {
    const { ledger, tools } = this.#options;
    for (const { call, tool } of ledger.runningCalls()) if (tool === RUN_CODE) tools.gate.cancel(call);
  }

  /** Stops the code, and drops its globals. */
  reset(): void {
    this.stop();
    this.#sandbox.close();
  }

  async #run(code: string, signal: AbortSignal): Promise<string> {
    const run: Run = { signal, calls: [], questions: [] };
    const forget = onAbort(signal, () => this.#noteInterruption(run));
    const offer = await this.#options.tools.catalogue.offer();
    const job = {
      code,
      tools: offer.tools.map(({ name }) => name).filter((name) => name !== RUN_CODE),
      additions: (isFresh: boolean) => this.#additions(isFresh),
      answer: (request: SandboxRequest) =>
        'tool' in request ? this.#call(run, request) : this.#ask(run, request.prompt),
    };
    const { printed, error, spoiled } = await this.#sandbox.run(job, signal).finally(forget);
    if (error === undefined) return printed.trimEnd() || 'The code printed nothing.';
    this.#withdraw(run);
    // The cause goes first, since a long output is cut short.
    const output = printed && `It had printed:\n${printed.trimEnd()}`;
    throw new Error([error, spoiled && RESTARTED, callsMade(run), output].filter(Boolean).join('\n'));
  }

  async #call(run: Run, { tool, args }: { tool: string; args: JsonObject }): Promise<unknown> {
    if (tool === RUN_CODE) throw new Error('Code cannot run more code.');
    run.signal.throwIfAborted();
    const made: Run['calls'][number] = { call: randomUUID(), tool };
    run.calls.push(made);
    made.outcome = await this.#options.tools.gate.call({ call: made.call, tool, arguments: args });
    const { ok, text, result, handle } = made.outcome;
    // The code gets it whole, and a second copy would only fill its memory.
    if (handle) this.#givenResults.add(handle);
    if (!ok) throw new Error(text);
    const texts = result ? textsForModel(result) : [];
    return result?.structured ?? (texts.length > 0 ? texts.join('\n') : text);
  }

  #ask({ questions, signal }: Run, prompt: string): Promise<string> {
    const { model } = this.#options;
    if (questions.length >= MOST_QUESTIONS)
      throw new Error(`One run may call llm() ${MOST_QUESTIONS} times.`);
    if (tokensIn(SUB_BRIEF + prompt) > 0.95 * model.budget) {
      throw new Error(`That prompt is over the limit of about ${model.budget} tokens. Split it.`);
    }
    const answer = Promise.resolve(questions[questions.length - QUESTIONS_AT_ONCE]).then(() =>
      writtenBy(model, SUB_BRIEF, prompt, signal),
    );
    questions.push(answer.catch(() => {}));
    return answer;
  }

  async #additions(isFresh: boolean): Promise<JsonObject> {
    const { context, ledger, log, documents } = this.#options;
    if (isFresh) this.#givenResults.clear();
    const results: Record<string, string> = {};
    for (const handle of [...ledger.handles].slice(-LATEST_RESULTS)) {
      const blob = this.#givenResults.has(handle) ? undefined : await log.blob(handle);
      if (blob) results[handle] = new TextDecoder().decode(blob.data);
      this.#givenResults.add(handle);
    }
    const conversation = context.messages().map((message) => ({ role: message.role, text: textOf(message) }));
    return { conversation, results, documents: isFresh ? await documents() : {} };
  }

  /** The model must know what had been done, or it would do it again. */
  #noteInterruption(run: Run): void {
    const { log, signal } = this.#options;
    if (signal.aborted) return;
    this.#withdraw(run);
    const text = `Your code was stopped. ${RESTARTED} ${callsMade(run)}`.trim();
    log.append({ type: 'noted', topic: randomUUID(), text, urgent: false });
  }

  /** A call that has been sent runs on. One that is still waiting for approval never will be. */
  #withdraw(run: Run): void {
    const { ledger, tools } = this.#options;
    const unsent = ledger
      .runningCalls()
      .filter(({ call, started }) => !started && run.calls.some((made) => made.call === call));
    for (const { call } of unsent) tools.gate.cancel(call);
    run.calls = run.calls.filter((made) => !unsent.some(({ call }) => call === made.call));
  }
}

function callsMade({ calls }: Run): string {
  const counts = new Map<string, number>();
  for (const { tool, outcome } of calls) {
    const line = `${tool} ${outcome ? (outcome.ok ? 'succeeded' : 'failed') : 'was sent and may take effect'}`;
    counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  const lines = [...counts].map(([line, count]) => (count > 1 ? `${line} (${count} times)` : line));
  return lines.length > 0 ? `Calls that it had made: ${lines.join('; ')}.` : '';
}
