import { branch, DONE, until } from '../base/abort.ts';
import type { Clock, Ms } from '../base/clock.ts';
import { CompereError, type Warn } from '../base/errors.ts';
import type { JsonObject } from '../base/json.ts';
import { redact } from '../base/redaction.ts';
import type { FactOf } from '../history/facts.ts';
import type { Log } from '../history/log.ts';
import type { Role } from '../protocol/events.ts';
import type { Approvals } from './approvals.ts';
import { presentToApp, presentWithApp } from './apps/showing.ts';
import type { Ask } from './asking.ts';
import type { Catalogue, Tool } from './catalogue.ts';
import { Deadline } from './deadline.ts';
import { describeFailure, ServerFault, UNKNOWN_OUTCOME, UnknownOutcome } from './failures.ts';
import { withoutFixed } from './fixed-arguments.ts';
import { toQuestion } from './forms.ts';
import { roundingProblem, withLongNumbers, withNearestNumbers } from './long-numbers.ts';
import { bound } from './long-results.ts';
import { mendArguments } from './loose-arguments.ts';
import type { Presentation } from './presentation.ts';
import type { InputRequest, InputResponse, Progress, ToolResult, ToolSource } from './source.ts';
import { validationError } from './validation.ts';

/** Progress puts a call's deadline off for no longer than this. */
const LONGEST_CALL: Ms = 3_600_000;

type CallRequest = Omit<FactOf<'tool_requested'>, 'type'> & { fault?: string };
export type Outcome = FactOf<'tool_settled'> & {
  /** The call named no tool or had wrong arguments. */
  misused?: boolean;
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
  hasScreen: boolean;
  role: Role;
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

/** The one way to a tool: allow-list, fixed arguments, validation, approval, deadline, log. */
export class Gate {
  readonly #options: GateOptions;
  readonly #jobs = new Map<Job, Promise<Outcome>>();

  constructor(options: GateOptions) {
    this.#options = options;
  }

  /** Logs the request at once, and later exactly one outcome. It never rejects. */
  call(given: CallRequest, appOf?: ToolSource): Promise<Outcome> {
    const tool = this.#options.catalogue.find(given.tool, appOf);
    const request = tool ? { ...given, arguments: argumentsFor(tool, given.arguments) } : given;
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
    const { catalogue, log, clock, budget, hasScreen, role } = this.#options;
    const { request, appOf } = job;
    let misused = false;
    let failure: Pick<Outcome, 'failure' | 'detail'> = {};
    let result: ToolResult | undefined;
    let shown: Presentation;
    try {
      const tool = await this.#admit(job);
      result = redact(await this.#send(job, tool), catalogue.secrets());
      const showsData = tool.source.policy.showData ?? role === 'operator';
      shown = appOf
        ? presentToApp(result, budget)
        : presentWithApp(result, request, tool.definition, { hasScreen, showsData });
    } catch (thrown) {
      const error = causeOf(thrown, job);
      const { text, detail } = redact(describeFailure(error, role), catalogue.secrets());
      misused = error instanceof CompereError && error.code === 'usage';
      failure = { failure: kindOf(error, job), detail };
      result = undefined;
      shown = { text, displays: [], blobs: [] };
    }
    const ok = result?.ok ?? false;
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
      ...failure,
      text,
      handle: blob?.id,
      displays: shown.displays,
      ms,
    };
    this.#jobs.delete(job);
    job.control.abort(DONE);
    log.append(outcome, blob ? [...shown.blobs, blob] : shown.blobs);
    return { ...outcome, misused, result };
  }

  /** Throws unless the call may be sent now. */
  async #admit(job: Job): Promise<Tool> {
    const { approvals, log } = this.#options;
    const { call, arguments: args, fault } = job.request;
    const { signal } = job.control;

    const asked = this.#find(job);
    const problem = fault ?? roundingProblem(args) ?? this.#validationError(asked, args);
    if (problem)
      throw new CompereError('usage', `The call did not run, because its arguments are wrong. ${problem}`);
    await approvals.require(call, asked, args, signal);
    // The operator may have taken the tool away while the person was being asked.
    const tool = this.#find(job);

    log.append({ type: 'tool_started', call, readOnly: tool.definition.readOnly || undefined });
    await log.stored();
    signal.throwIfAborted();
    return tool;
  }

  #find({ request, appOf }: Job): Tool {
    const { catalogue } = this.#options;
    const tool = catalogue.find(request.tool, appOf);
    if (!tool) throw catalogue.whyMissing(request.tool);
    return tool;
  }

  #validationError({ name, definition }: Tool, args: JsonObject): string | undefined {
    // A schema that came from a browser could be made to stall the validator, so the page checks its own.
    if (definition.inPage) return undefined;
    const { inputSchema } = definition;
    return validationError(inputSchema, withNearestNumbers(inputSchema, args), (cause) =>
      this.#options.warn(
        `The schema of ${name} is faulty, so only its server checks its arguments: ${cause}`,
      ),
    );
  }

  async #send(job: Job, { name, definition, source, fixed }: Tool): Promise<ToolResult> {
    const { catalogue, clock, onProgress } = this.#options;
    const { call, arguments: args } = job.request;
    const { signal } = job.control;
    // An app may ask its server to hold a call until there is news, and nobody is waiting to hear of it.
    const timeout = source.policy.timeout * (job.appOf ? 2 : 1);
    let isOverdue = false;
    const deadline = new Deadline(clock, timeout * 1000, () => {
      const waited = isOverdue ? 'more than an hour' : `${timeout} s`;
      job.control.abort(new CompereError('timeout', `${name} timed out after ${waited}. ${UNKNOWN_OUTCOME}`));
    });
    const sentAt = (job.sentAt = clock.now());
    try {
      const result = source.call(
        definition.name,
        { ...(definition.inPage ? args : withLongNumbers(definition.inputSchema, args)), ...fixed },
        {
          signal,
          progress(update) {
            if (signal.aborted) return;
            isOverdue = clock.now() - sentAt > LONGEST_CALL;
            if (!isOverdue) deadline.restart();
            onProgress(call, redact(update, catalogue.secrets()));
          },
          ask: (request) => deadline.waitFor(this.#elicit(job, redact(request, catalogue.secrets()))),
        },
      );
      return await until(result, signal);
    } finally {
      deadline.stop();
    }
  }

  async #elicit({ request: { call, tool }, control }: Job, request: InputRequest): Promise<InputResponse> {
    const question = toQuestion(tool, request);
    if (!question) return { action: 'decline' };
    const { answer } = await this.#options.ask(call, question, control.signal);
    // A form has no way to keep every digit of a long number, and the tool must not act on another.
    return answer && 'action' in answer && !roundingProblem(answer) ? answer : { action: 'cancel' };
  }
}

/** The arguments as they are logged, shown and checked. The fixed ones join them only as the call is sent. */
function argumentsFor({ definition, source }: Tool, given: JsonObject): JsonObject {
  const args = withoutFixed(given, definition, source.policy.fixedArguments);
  return definition.inPage ? args : mendArguments(definition.inputSchema, args);
}

function causeOf(error: unknown, { control: { signal }, sentAt }: Job): unknown {
  if (!signal.aborted) return error;
  if (signal.reason instanceof CompereError) return signal.reason;
  return new Error(`The call was cancelled. ${sentAt === undefined ? 'It did not run.' : UNKNOWN_OUTCOME}`);
}

function kindOf(error: unknown, { control: { signal }, sentAt }: Job): Outcome['failure'] {
  if (sentAt === undefined)
    return error instanceof CompereError && error.code === 'refused' ? 'denied' : undefined;
  return signal.aborted ||
    error instanceof UnknownOutcome ||
    (error instanceof ServerFault && error.mayHaveRun)
    ? 'unknown'
    : undefined;
}
