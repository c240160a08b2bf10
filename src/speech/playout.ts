import { type Deferred, deferred, onAbort, until } from '../base/abort.ts';
import type { Clock, Ms } from '../base/clock.ts';
import type { SpeechFrame } from '../protocol/audio.ts';
import type { LiveEvent, Playback } from '../protocol/events.ts';
import type { Phrase } from './phrases.ts';
import { PlayedSound } from './played-sound.ts';
import { Track } from './track.ts';
import type { Voice } from './voice.ts';

/** Voicing stays this far ahead of playback and no further, since the rest may be interrupted. */
const LEAD: Ms = 6000;
/** A client that reports nothing for this long has stopped playing, or is one that never reports. */
const SILENT_CLIENT: Ms = 10_000;
/** The longest that sound takes to come back through the microphone and be noticed. */
const ECHO_DELAY: Ms = 300;
const RECENT_PHRASES = 16;
/** The page ducks by 18 dB. */
const DUCKED_GAIN = 0.125;

interface PlayoutOptions {
  /** Without a voice, phrases are captions alone. */
  voice: Voice | undefined;
  clock: Clock;
  send(event: LiveEvent): void;
  sendSpeech(frame: SpeechFrame): void;
  onAudible(audible: boolean): void;
  /** Gets the length of each piece of speech that the voice makes, whether or not it is ever played. */
  onSpeech?(length: Ms): void;
  onError(error: unknown): void;
}

/** Voices the phrases of all of a conversation's replies, in order, and follows their playback. */
export class Playout {
  readonly playedSound = new PlayedSound();
  /** The last phrase that went to the client. */
  lastSaid = '';
  readonly #options: PlayoutOptions;
  readonly #tracks = new Map<number, Track>();
  /** When each of the latest phrases was last known to be sounding. */
  readonly #sounded = new Map<Phrase, Ms>();
  #soundedAt: Ms = Number.NEGATIVE_INFINITY;
  #queue: Promise<void> = Promise.resolve();
  /** Set while a phrase waits for playback to move on. */
  #progress: Deferred<void> | undefined;
  #sound = false;
  /** Whether a client with sound has gone, and none has come since. */
  #isAway = false;
  #postponed = new Set<Track>();
  #hasReported = false;
  #playback: Playback = 'normal';
  #audible = false;
  #movedAt: Ms = 0;
  #stopWatching = () => {};

  constructor(options: PlayoutOptions) {
    this.#options = options;
  }

  get hasSound(): boolean {
    return this.#sound;
  }

  get mayEcho(): boolean {
    return this.#audible || this.#options.clock.now() < this.#soundedAt + ECHO_DELAY;
  }

  /** Abort `signal` when the track is done with, played or not. */
  open(reply: number, signal: AbortSignal, released: Promise<void>): Track {
    const track = new Track(reply, signal, released);
    this.#tracks.set(reply, track);
    onAbort(signal, () => {
      this.#tracks.delete(reply);
      if (track.ahead > 0) this.#options.send({ type: 'hush', reply });
      this.#moved();
    });
    return track;
  }

  /** `onOutput` is called as each piece goes to the client. */
  say(track: Track, phrase: Phrase, onOutput?: () => void): void {
    // Racing the signal means that a new reply never waits for an old one's voice to wind down.
    this.#queue = this.#queue
      .then(() => until(this.#voice(track, phrase, onOutput), track.signal))
      .catch(() => {});
  }

  /** Resolves when all that the track was given has been played. */
  finish(track: Track): Promise<void> {
    return until(
      this.#queue.then(() => track.complete()),
      track.signal,
    );
  }

  played(reply: number, samples: number): void {
    const track = this.#tracks.get(reply);
    if (!track) return;
    const { phrases, sound } = track.playTo(samples);
    for (const phrase of phrases) this.#sounding(phrase);
    const heard = this.#playback === 'normal' ? sound : sound.map((sample) => sample * DUCKED_GAIN);
    if (sound.length > 0) this.playedSound.add(heard, track.sampleRate, this.#options.clock.now());
    this.#hasReported = true;
    this.#moved();
  }

  /** Without sound, the person reads: what was sent counts as heard, and the rest goes as captions. */
  setSound(on: boolean): void {
    this.#sound = on;
    if (!on) this.#skipAll();
  }

  /** The client has gone. Replies go on, but one who was listening hears no more of them. */
  clientLeft(): void {
    this.#isAway ||= this.#sound;
    this.#hasReported = false;
    this.#cutAll();
    this.setSound(false);
  }

  /** A client that `wasListening` is not given the rest of a cut reply to read, since it will be said again. */
  clientJoined(wasListening = false): void {
    this.#isAway = false;
    this.#postponed = new Set(wasListening ? [...this.#tracks.values()].filter(({ isCut }) => isCut) : []);
  }

  setPlayback(playback: Playback): void {
    this.#playback = playback;
  }

  /** What the presenter said that a microphone could have picked up since `time`. */
  overheard(time: Ms): string {
    return [...this.#sounded]
      .filter(([, at]) => at >= time - ECHO_DELAY)
      .map(([phrase]) => phrase.text)
      .join(' ');
  }

  async #voice(track: Track, phrase: Phrase, onOutput?: () => void): Promise<void> {
    const { voice, send, sendSpeech, onSpeech, onError } = this.#options;
    const { reply, signal } = track;
    let number: number | undefined;
    const announce = async (voiced: boolean) => {
      await until(track.released, signal);
      signal.throwIfAborted();
      if (this.#postponed.has(track)) return undefined;
      if (number === undefined) {
        for (const other of this.#tracks.values()) if (other !== track) other.giveWay?.();
        number = track.addPhrase(phrase, !this.#isAway);
        this.lastSaid = phrase.text;
        send({ type: 'phrase', reply, phrase: number, text: phrase.text, voiced });
      }
      onOutput?.();
      return number;
    };

    while (this.#ahead() > LEAD) await until((this.#progress ??= deferred()).promise, signal);
    signal.throwIfAborted();
    try {
      for await (const chunk of voice && this.#sound && !this.#postponed.has(track)
        ? voice.speak(phrase.text, signal)
        : []) {
        onSpeech?.((1000 * chunk.samples.length) / chunk.sampleRate);
        const phraseNumber = await announce(true);
        if (!this.#sound || phraseNumber === undefined || signal.aborted) break;
        if (!this.#audible) this.#sounding(phrase);
        sendSpeech({ ...chunk, reply, phrase: phraseNumber, offset: track.addChunk(chunk) });
        this.#moved();
      }
    } catch (error) {
      signal.throwIfAborted();
      onError(error);
    }
    if (number === undefined) await announce(false);
  }

  #ahead(): Ms {
    let ahead = 0;
    for (const track of this.#tracks.values()) ahead += track.ahead;
    return ahead;
  }

  #sounding(phrase: Phrase): void {
    this.#soundedAt = this.#options.clock.now();
    this.#sounded.set(phrase, this.#soundedAt);
    const [oldest] = this.#sounded.keys();
    if (oldest && this.#sounded.size > RECENT_PHRASES) this.#sounded.delete(oldest);
  }

  #cutAll(): void {
    for (const track of this.#tracks.values()) if (track.ahead > 0) track.cut();
  }

  #skipAll(): void {
    for (const track of this.#tracks.values()) track.playTo(Number.POSITIVE_INFINITY);
    this.#moved();
  }

  #moved(): void {
    const { clock, onAudible } = this.#options;
    this.#progress?.resolve();
    this.#progress = undefined;
    this.#movedAt = clock.now();
    const audible = this.#ahead() > 0;
    if (audible === this.#audible) return;
    if (audible) this.#watchForSilentClient();
    else this.#stopWatching();
    onAudible((this.#audible = audible));
  }

  #watchForSilentClient(): void {
    const { clock } = this.#options;
    if (this.#playback === 'held') this.#movedAt = clock.now();
    const left = this.#movedAt + SILENT_CLIENT - clock.now();
    if (left <= 0 && this.#hasReported) this.#cutAll();
    if (left <= 0) this.#skipAll();
    else this.#stopWatching = clock.after(left, () => this.#watchForSilentClient());
  }
}
