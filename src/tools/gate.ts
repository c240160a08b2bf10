import { branch, DONE, until } from '../base/abort.ts';
import type { Clock, Ms } from '../base/clock.ts';
import { CompereError, messageOf, type Warn } from '../base/errors.ts';
import type { JsonObject } from '../base/json.ts';
import type { FactOf } from '../history/facts.ts';
import type { Log } from '../history/log.ts';
import type { Approvals } from './approvals.ts';
import { presentToApp, presentWithApp } from './apps/showing.ts';
import type { Ask } from './asking.ts';
import type { Catalogue, Tool } from './catalogue.ts';
import { Deadline } from './deadline.ts';
import { toQuestion } from './forms.ts';
import { bound } from './long-results.ts';
import type { Presentation } from './presentation.ts';
import { redact } from './redaction.ts';
import type { InputRequest, InputResponse, Progress, ToolResult, ToolSource } from './source.ts';
import { misfit } from './validation.ts';

/** Progress puts a call's deadline off for no longer than this. */
const LONGEST_CALL: Ms = 3_600_000;
const UNKNOWN_OUTCOME = 'It is not known whether it took effect.';

type CallRequest = Omit<FactOf<'tool_requested'>, 'type'> & { fault?: string };
export type Outcome = FactOf<'tool_settled'> & {
  /** The call named no tool or had wrong arguments. */
  misused?: boolean;
  /** The person did not allow it. */
  denied?: boolean;
  /** What the tool returned, less any secrets. */
  result?: ToolResult;
};

export interface GateOptions {
  catalogue: Catalogue;
  approvals: Approvals;
  log: Log;
  clock: Clock;
  /** The conversation's signal: a job outlives the reply that started it. */
  signal: AbortSignal;
  /** Characters of one result that the model may be given. */
  budget: number;
  /** Whether there is a page, on which an app can appear. */
  hasStage?: boolean;
  ask: Ask;
  onProgress(call: string, progress: Progress): void;
  warn: Warn;
}

interface Job {
  request: CallRequest;
  /** The server of the app that asks, if one does. */
  appOf?: ToolSource;
  control: AbortController;
  /** When the call was sent, once it has been. */
  sentAt?: number;
  cancelled?: boolean;
}

/** The one way to a tool: allow-list, validation, approval, deadline, log. */
export class Gate {
  readonly #options: GateOptions;
  readonly #jobs = new Map<Job, Promise<Outcome>>();

  constructor(options: GateOptions) {
    this.#options = options;
  }

  /** Logs the request at once, and later exactly one outcome. It never rejects. */
  call(request: CallRequest, appOf?: ToolSource): Promise<Outcome> {
    const { fault: _, ...requested } = request;
    this.#options.log.append({ type: 'tool_requested', ...requested });
    const job = { request, appOf, control: branch(this.#options.signal) };
    const outcome = this.#settle(job);
    this.#jobs.set(job, outcome);
    return outcome;
  }

  cancel(call: string): void {
    for (const job of this.#jobs.keys()) {
      if (job.request.call !== call) continue;
      job.cancelled = true;
      job.control.abort();
    }
  }

  /** Resolves when every call has its outcome. */
  async drained(): Promise<void> {
    await Promise.all(this.#jobs.values());
  }

  async #settle(job: Job): Promise<Outcome> {
    const { catalogue, log, clock, budget, hasStage } = this.#options;
    const { request, appOf } = job;
    let ok = false;
    let misused = false;
    let denied = false;
    let result: ToolResult | undefined;
    let shown: Presentation;
    try {
      const tool = catalogue.find(request.tool, appOf);
      if (!tool) throw catalogue.whyMissing(request.tool);
      result = redact(await this.#pass(job, tool), catalogue.secrets());
      shown = appOf
        ? presentToApp(result, budget)
        : presentWithApp(result, request, tool.definition, hasStage);
      ok = result.ok;
    } catch (error) {
      misused = error instanceof CompereError && error.code === 'usage';
      denied = error instanceof CompereError && error.code === 'refused' && job.sentAt === undefined;
      shown = { text: redact(causeOf(error, job), catalogue.secrets()), displays: [], blobs: [] };
    }
    const empty = ok ? 'The tool finished and returned nothing.' : 'The tool failed and gave no reason.';
    const { text, blob } = bound(shown.text || empty, budget);
    const { call, tool } = request;
    const ms = Math.round(clock.now() - (job.sentAt ?? clock.now()));
    const outcome: Outcome = {
      type: 'tool_settled',
      call,
      tool,
      ok,
      cancelled: (!ok && job.cancelled) || undefined,
      text,
      handle: blob?.id,
      displays: shown.displays,
      ms,
    };
    this.#jobs.delete(job);
    job.control.abort(DONE);
    log.append(outcome, blob ? [...shown.blobs, blob] : shown.blobs);
    return { ...outcome, misused, denied, result };
  }

  async #pass(job: Job, tool: Tool): Promise<ToolResult> {
    const { approvals, log } = this.#options;
    const { call, arguments: args, fault } = job.request;
    const { signal } = job.control;

    const problem = fault ?? this.#misfit(tool, args);
    if (problem)
      throw new CompereError('usage', `The call did not run, because its arguments are wrong. ${problem}`);
    await approvals.require(call, tool, args, signal);

    log.append({ type: 'tool_started', call, readOnly: tool.definition.readOnly || undefined });
    await log.stored();
    signal.throwIfAborted();
    return this.#send(job, tool);
  }

  #misfit({ name, definition }: Tool, args: JsonObject): string | undefined {
    // A schema that came from a browser could be made to stall the validator, so the page checks its own.
    if (definition.inPage) return undefined;
    return misfit(definition.inputSchema, args, (cause) =>
      this.#options.warn(
        `The schema of ${name} is faulty, so only its server checks its arguments: ${cause}`,
      ),
    );
  }

  async #send(job: Job, { name, definition, source }: Tool): Promise<ToolResult> {
    const { catalogue, clock, onProgress } = this.#options;
    const { call, arguments: args } = job.request;
    const { signal } = job.control;
    const { timeout } = source.policy;
    let isOverdue = false;
    const deadline = new Deadline(clock, timeout * 1000, () => {
      const waited = isOverdue ? 'more than an hour' : `${timeout} s`;
      job.control.abort(new CompereError('timeout', `${name} timed out after ${waited}. ${UNKNOWN_OUTCOME}`));
    });
    const sentAt = (job.sentAt = clock.now());
    try {
      const result = source.call(definition.name, args, {
        signal,
        progress(update) {
          if (signal.aborted) return;
          isOverdue = clock.now() - sentAt > LONGEST_CALL;
          if (!isOverdue) deadline.restart();
          onProgress(call, redact(update, catalogue.secrets()));
        },
        ask: (request) => deadline.waitFor(this.#elicit(job, redact(request, catalogue.secrets()))),
      });
      return await until(result, signal);
    } finally {
      deadline.stop();
    }
  }

  async #elicit({ request: { call, tool }, control }: Job, request: InputRequest): Promise<InputResponse> {
    const question = toQuestion(tool, request);
    if (!question) return { action: 'decline' };
    const { answer } = await this.#options.ask(call, question, control.signal);
    return answer && 'action' in answer ? answer : { action: 'cancel' };
  }
}

function causeOf(error: unknown, { control: { signal }, sentAt }: Job): string {
  if (!signal.aborted) return messageOf(error);
  if (signal.reason instanceof CompereError) return signal.reason.message;
  return `The call was cancelled. ${sentAt === undefined ? 'It did not run.' : UNKNOWN_OUTCOME}`;
}
