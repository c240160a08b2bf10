import type { SpeechFrame } from '../../src/protocol/audio.ts';
import type { Command } from '../../src/protocol/commands.ts';
import type { ServerEvent } from '../../src/protocol/events.ts';
import type { Shape } from '../../src/protocol/shapes.ts';
import { Speaker } from '../audio/speaker.ts';
import type { Happening, View } from './view.ts';

interface Owner {
  view(): View;
  send(command: Command): void;
  apply(happening: Happening): void;
}

/** Plays the presenter's voice, and tells the server whether it can be heard and how far it has got. */
export class Sound {
  /** Where the reply that is sounding has got to. */
  played: { reply: number; samples: number } | undefined;
  readonly #owner: Owner;
  #speaker: Speaker | undefined;
  #isAudible = false;
  /** What the server was last told on this connection. */
  #isOn = false;

  constructor(owner: Owner) {
    this.#owner = owner;
  }

  /** Call it from a click or key press. */
  unlock(): AudioContext {
    return this.#open().unlock();
  }

  offer(): void {
    this.#open().offer();
  }

  shapes(): Shape[] {
    return this.#speaker?.player.shapes() ?? [];
  }

  play(frame: SpeechFrame): void {
    if (this.#isOn) this.#speaker?.player.enqueue(frame);
  }

  adjust(): void {
    this.#speaker?.player.adjust(this.#owner.view().playback);
  }

  follow(event: ServerEvent): void {
    if (event.type === 'hush') this.#speaker?.player.hush(event.reply);
    if (event.type === 'hello' || (event.type === 'state' && event.phase !== 'speaking'))
      this.played = undefined;
  }

  /** Tells the server if sound has come on or gone off. */
  report(): void {
    const { view, send, apply } = this.#owner;
    const on = this.#isAudible && !view().muted && !view().away;
    if (on === this.#isOn) return;
    this.#isOn = on;
    send({ type: 'sound', on });
    if (on) return;
    this.#speaker?.player.clear();
    apply({ type: 'silenced' });
  }

  /** What is queued came by the last connection, and a new one starts with sound off. */
  reset(): void {
    this.#speaker?.player.clear();
    this.#isOn = false;
  }

  close(): void {
    this.#speaker?.close();
    this.#speaker = undefined;
  }

  #open(): Speaker {
    const { send, apply } = this.#owner;
    const speaker = (this.#speaker ??= new Speaker(
      (position) => {
        this.played = position;
        send({ type: 'played', reply: position.reply, samples: position.samples });
        apply({ type: 'position', ...position });
      },
      (isAudible) => {
        this.#isAudible = isAudible;
        this.report();
      },
    ));
    this.adjust();
    return speaker;
  }
}
