import { Backlog } from '../base/backlog.ts';
import type { Clock, Ms } from '../base/clock.ts';
import type { Hearing } from '../hearing/types.ts';
import type { Model } from '../reasoning/model.ts';
import type { Voice } from '../speech/voice.ts';

/** Each embedded voice, recogniser and model serves every conversation in turn. This watches their queues. */
export class EmbeddedLoad {
  readonly #clock: Clock;
  readonly #backlogs = new Map<string, Backlog>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** The longest that any work is being held up at present. */
  get delay(): Ms {
    return Math.max(0, ...[...this.#backlogs.values()].map(({ delay }) => delay));
  }

  voice<Loaded extends Voice>(name: string, voice: Loaded): Loaded {
    const backlog = this.#backlogOf(`voice ${name}`);
    const speak: Voice['speak'] = (...args) => backlog.trackEach(voice.speak(...args));
    return { ...voice, speak };
  }

  hearing<Loaded extends Hearing>(hearing: Loaded): Loaded {
    const backlog = this.#backlogOf('hearing');
    const { recognizer } = hearing;
    const transcribe: typeof recognizer.transcribe = (...args) =>
      backlog.track(recognizer.transcribe(...args));
    return { ...hearing, recognizer: { ...recognizer, transcribe } };
  }

  model(model: Model): Model {
    const backlog = this.#backlogOf(`model ${model.name}`);
    return { ...model, generate: (...args) => backlog.trackEach(model.generate(...args)) };
  }

  #backlogOf(name: string): Backlog {
    const backlog = this.#backlogs.get(name) ?? new Backlog(this.#clock);
    this.#backlogs.set(name, backlog);
    return backlog;
  }
}
