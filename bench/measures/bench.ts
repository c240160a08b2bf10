import { type Program, startScript } from '../base/program.ts';
import { REPLIES } from '../script/lines.ts';
import type { Utterance } from '../script/sound.ts';
import { type Compere, type Launch, type Published, startCompere, startPublished } from '../sides/compere.ts';
import type { Settings } from '../sides/livekit/session.ts';
import { peerSide } from '../sides/peer.ts';
import type { Setup, Side } from '../sides/side.ts';

export interface Options extends Launch {
  turns: number;
  /** How many conversations share a side's turns. */
  atOnce: number;
  /** The numbers of live conversations at which capacity is tried. */
  sessions: number[];
}

/** What the measures share: the script, and servers that start when first needed. */
export class Bench {
  readonly turns: number;
  readonly atOnce: number;
  readonly sessions: number[];
  readonly providers: Program;
  readonly #launch: Launch;
  readonly #corpus: Utterance[];
  readonly #results = new Map<string, Promise<unknown>>();
  #servers = new Map<string, Promise<Compere | Program>>();

  constructor({ turns, atOnce, sessions, ...launch }: Options, corpus: Utterance[], providers: Program) {
    this.turns = turns;
    this.atOnce = atOnce;
    this.sessions = sessions;
    this.providers = providers;
    this.#launch = launch;
    this.#corpus = corpus;
  }

  /** What the visitor says in a turn, and the right answer. */
  line(turn: number): { utterance: Utterance; reply: string } {
    const index = turn % this.#corpus.length;
    return { utterance: this.#corpus[index]!, reply: REPLIES[index]! };
  }

  compere(): Promise<Compere> {
    return remember(this.#servers, 'compere', () => startCompere(this.providers.url, this.#launch));
  }

  published(setup: Setup, maxSessions: number): Promise<Published> {
    const start = () => startPublished(this.providers.url, this.#launch, setup, maxSessions);
    return remember(this.#servers, `published for ${maxSessions}`, start);
  }

  async liveKit(settings: Settings): Promise<Side> {
    const program = await remember(this.#servers, 'livekit', () => startScript('sides/livekit/main.ts'));
    return peerSide(`LiveKit, ${settings}`, program, settings, this.providers.url);
  }

  async textPeer(name: string, file: string): Promise<Side> {
    const program = await remember(this.#servers, file, () => startScript('sides/text/main.ts', file));
    return peerSide(name, program, file, this.providers.url);
  }

  /** Runs something once, however many measures read it. */
  once<T>(key: string, run: () => Promise<T>): Promise<T> {
    return remember(this.#results, key, run);
  }

  /** Whatever is asked for next starts in a fresh process. */
  async stopServers(): Promise<void> {
    const servers = [...this.#servers.values()];
    this.#servers = new Map();
    await Promise.allSettled(servers.map(async (server) => (await server).stop()));
  }
}

function remember<T>(memory: Map<string, Promise<unknown>>, key: string, make: () => Promise<T>): Promise<T> {
  if (!memory.has(key)) memory.set(key, make());
  return memory.get(key) as Promise<T>;
}
