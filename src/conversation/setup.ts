import type { Ms } from '../base/clock.ts';
import { localTime } from '../base/local-time.ts';
import type { Agent } from '../config/agent.ts';
import { engineFault } from '../config/engine.ts';
import type { Fact, Fold } from '../history/facts.ts';
import { type EngineName, type PersonState, personAfter } from '../protocol/events.ts';

const FOLLOWED = [
  'revision',
  'servers',
  'webhooks',
  'pageTools',
  'canEnd',
  'handover',
  'documents',
  'mode',
  'pageSay',
] as const satisfies (keyof Agent)[];

/** What a conversation is running with at present. It can change, so each reply reads it afresh. */
export class Setup implements Fold {
  /** Set while the visitor is waiting for a person, or has one. */
  person: { state: PersonState; operator?: string } | undefined;
  #agent: Agent;
  #chosenEngine: EngineName | undefined;
  #browserZone: string | undefined;
  #acceptedTerms: string | undefined;

  constructor(agent: Agent) {
    this.#agent = agent;
  }

  get agent(): Agent {
    return this.#agent;
  }

  get engine(): EngineName {
    // A conversation may be resumed with another model than the one for which it switched.
    const engine = this.#chosenEngine;
    return engine && !engineFault({ ...this.#agent, engine }) ? engine : this.#agent.engine;
  }

  /** Undefined if it is the server's own. */
  get timeZone(): string | undefined {
    return this.#agent.timeZone ?? this.#browserZone;
  }

  /** The terms that a visitor has yet to accept, if there are any. */
  get terms(): string | undefined {
    return this.#agent.terms === this.#acceptedTerms ? undefined : this.#agent.terms;
  }

  /** The date and time as the model is told them. */
  timeAt(now: Ms): string {
    return localTime(now, this.timeZone);
  }

  /**
   * Takes on what the operator now lets the agent use and do. Who it is stays as it was, since a face,
   * voice or instruction that changed in mid-conversation would confuse the visitor.
   */
  follow(agent: Agent): void {
    this.#agent = { ...this.#agent, ...Object.fromEntries(FOLLOWED.map((key) => [key, agent[key]])) };
  }

  apply(fact: Fact): void {
    if (fact.type === 'person_changed') {
      const state = personAfter(fact.change);
      this.person = state && { state, operator: fact.operator };
    }
    if (fact.type === 'ended') this.person = undefined;
    if (fact.type === 'engine_chosen') this.#chosenEngine = fact.engine;
    if (fact.type === 'terms_accepted') this.#acceptedTerms = fact.terms;
    if (fact.type === 'setup_changed') this.#browserZone = fact.timeZone ?? this.#browserZone;
  }
}
