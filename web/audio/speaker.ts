import { setAudioSession } from './audio-session.ts';
import { Player, type Position } from './player.ts';

/** How long a browser may take to start its audio before it counts as refused. */
const UNLOCK_MS = 3000;

/** The page's one audio context, which a browser starts only from within a click or key press. */
export class Speaker {
  readonly #context = new AudioContext({ latencyHint: 'interactive' });
  readonly #onAudible: (audible: boolean) => void;
  readonly player: Player;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(onPosition: (position: Position) => void, onAudible: (audible: boolean) => void) {
    setAudioSession('playback');
    this.player = new Player(this.#context, onPosition);
    this.#onAudible = onAudible;
    this.#context.onstatechange = () => this.#check();
  }

  /** Counts as audible at once, so that the reply to this very gesture is voiced. */
  unlock(): AudioContext {
    this.#onAudible(true);
    if (this.#context.state !== 'running') {
      this.#context.resume().catch(() => this.#check());
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#check(), UNLOCK_MS);
    }
    return this.#context;
  }

  /** Outside a gesture: audible if, and when, the browser lets it run. */
  offer(): void {
    if (this.#context.state === 'running') this.#onAudible(true);
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#context.onstatechange = null;
    void this.#context.close();
  }

  #check(): void {
    this.#onAudible(this.#context.state === 'running');
  }
}
