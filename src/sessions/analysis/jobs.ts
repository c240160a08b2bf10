import type { AgentRegistry } from '../../agents/registry.ts';
import { branch, DONE } from '../../base/abort.ts';
import type { Ms } from '../../base/clock.ts';
import { CompereError, explain } from '../../base/errors.ts';
import { localTime } from '../../base/local-time.ts';
import type { Agent } from '../../config/agent.ts';
import { budgetedFor, isSerial } from '../../conversation/reasoner.ts';
import { dialogueOf } from '../../history/dialogue.ts';
import { readLog } from '../../history/log.ts';
import type { Runtime } from '../../runtime/runtime.ts';
import type { AnalysisRow } from '../../store/analyses.ts';
import { untilTomorrow } from '../../store/usage.ts';
import type { LiveSessions } from '../live-sessions.ts';
import type { SessionSpec } from '../spec.ts';
import { UsageMeter } from '../usage-meter.ts';
import { analysedEvent } from '../webhooks/events.ts';
import { analyse } from './analyse.ts';

const AT_ONCE = 4;
/** After this, another node may take the job. */
const LONGEST_JOB: Ms = 600_000;
const AFTER_GIVING_WAY: Ms = 5000;
const FOR_ANOTHER_NODE: Ms = 60_000;
/** Seconds after each failed attempt. */
const RETRIES = [10, 300, 3600, 21_600];

/** What a job needs of its session. It is sealed, since a source may hold keys. */
type Job = Pick<SessionSpec, 'source' | 'account'> & { timeZone?: string };

/** The row that goes with a new session, if anything is to be made of its conversation. */
export async function analysisFor(
  id: string,
  agent: Agent,
  { source, account, visitor, retention, isTrial, isRemembered = false }: SessionSpec,
  { vault }: Runtime,
): Promise<AnalysisRow | undefined> {
  if (retention === 'erase' || isTrial || !(agent.analysis || isRemembered)) return undefined;
  const sealed = await vault.seal(`analysis ${id}`, {
    source,
    account,
    timeZone: visitor?.timeZone,
  } satisfies Job);
  return {
    conversation: id,
    is_remembered: +isRemembered,
    sealed,
    attempts: 0,
    due_at: null,
    result: null,
    error: null,
  };
}

/** Analyses the conversations that have ended, on whichever node gets to each first. */
export class AnalysisJobs {
  readonly #runtime: Runtime;
  readonly #agents: AgentRegistry;
  readonly #live: LiveSessions;
  readonly #signal: AbortSignal;
  readonly #running = new Set<Promise<void>>();
  /** The one job that is using a model which serves one request at a time. */
  #serial: AbortController | undefined;

  constructor(parts: { runtime: Runtime; agents: AgentRegistry; live: LiveSessions; signal: AbortSignal }) {
    this.#runtime = parts.runtime;
    this.#agents = parts.agents;
    this.#live = parts.live;
    this.#signal = parts.signal;
    parts.live.events.on('fact', (_, { type }) => {
      if (type === 'user_said' || type === 'news_raised') this.#serial?.abort(DONE);
    });
  }

  async startDue(): Promise<void> {
    const { store, clock, warn } = this.#runtime;
    while (this.#running.size < AT_ONCE && !this.#signal.aborted) {
      const job = await store.analyses.takeDue(clock.now(), clock.now() + LONGEST_JOB);
      if (!job) return;
      const running = this.#attempt(job)
        .catch((error) => warn(explain(error)))
        .finally(() => this.#running.delete(running));
      this.#running.add(running);
    }
  }

  async settled(): Promise<void> {
    await Promise.all(this.#running);
  }

  async #attempt(job: AnalysisRow): Promise<void> {
    const { store, clock, warn } = this.#runtime;
    const control = branch(this.#signal);
    try {
      const wait = await this.#run(job, control);
      if (wait !== undefined) await store.analyses.postpone(job, { due_at: clock.now() + wait });
    } catch (thrown) {
      if (control.signal.aborted)
        return store.analyses.postpone(job, { due_at: clock.now() + AFTER_GIVING_WAY });
      // A command or a library has only its own agents.
      if (!this.#agents.servesApi && thrown instanceof CompereError && thrown.code === 'missing')
        return store.analyses.postpone(job, { due_at: clock.now() + FOR_ANOTHER_NODE });
      const [error, seconds] = [explain(thrown), RETRIES[job.attempts]];
      const next = seconds === undefined ? 'It is given up.' : `It is tried again in ${seconds} s.`;
      warn(`The conversation ${job.conversation} could not be analysed (${error}). ${next}`);
      const again =
        seconds === undefined ? { due_at: null, sealed: null } : { due_at: clock.now() + 1000 * seconds };
      await store.analyses.postpone(job, { ...again, error, attempts: job.attempts + 1 });
    } finally {
      if (this.#serial === control) this.#serial = undefined;
      control.abort(DONE);
    }
  }

  /** Returns how long to wait, if it cannot be done now. */
  async #run(job: AnalysisRow, control: AbortController): Promise<Ms | undefined> {
    const { store, vault, clock, providers } = this.#runtime;
    const { signal } = control;
    const conversation = await store.archive.find(job.conversation);
    if (!conversation?.turns || !job.sealed) return void (await store.analyses.drop(job));
    const { source, account, timeZone } = await vault.unseal<Job>(`analysis ${job.conversation}`, job.sealed);
    const agent = await this.#agents.resolve(source);
    if (isSerial(agent)) {
      if (this.#serial || this.#live.all().some(({ conversation }) => conversation.isBusy))
        return AFTER_GIVING_WAY;
      this.#serial = control;
    }
    const meter = account && new UsageMeter(this.#runtime, account, agent.caps);
    await meter?.store();
    try {
      const shared = await providers.model(agent.model, agent.fallbackModel, signal);
      const lines = await dialogueOf(readLog(store.conversations, job.conversation));
      const analysis = await analyse({
        ...{ lines, signal },
        summary: job.is_remembered === 1 || agent.analysis?.summary === true,
        fields: agent.analysis?.fields ?? {},
        model: budgetedFor(agent, meter?.counting(shared) ?? shared),
        time: localTime(conversation.startedAt, agent.timeZone ?? timeZone),
        isSmall: isSerial(agent),
      });
      const event = agent.analysis && analysedEvent(conversation, clock.now(), analysis, lines);
      await store.analyses.finish(job, analysis, event);
    } catch (error) {
      if (!meter?.isSpent) throw error;
      return untilTomorrow(clock.now());
    } finally {
      await meter?.store();
    }
  }
}
