import type { CompereClient } from '../client/client.ts';
import type { View } from '../client/view.ts';

/** How long a sound may still reach the microphone after its player has stopped. */
const ECHO_MS = 200;

/** Each browser has its own way to say whether a file has a sound track. */
interface Player extends HTMLMediaElement {
  audioTracks?: { length: number };
  mozHasAudio?: boolean;
  webkitAudioDecodedByteCount?: number;
}

/**
 * Gives the loudspeaker to the conversation or to one player, never to both. A player with sound waits
 * while anyone else has the floor, and the microphone is deaf while it sounds.
 */
export class MediaFloor {
  readonly #client: CompereClient;
  readonly #players = new Set<Player>();
  /** It will play when the floor is free. */
  #waiting: Player | undefined;
  /** The moment at which the visitor started a player over the conversation, which then gave way. */
  #yielded: string | undefined;
  #echo: ReturnType<typeof setTimeout> | undefined;

  constructor(client: CompereClient) {
    this.#client = client;
    client.subscribe(() => this.#settle());
  }

  get isPlaying(): boolean {
    return [...this.#players].some((player) => !player.paused && !player.error);
  }

  /** Returns the way to take the player out again. */
  add(player: Player, autoplay: boolean): () => void {
    this.#players.add(player);
    if (autoplay) this.#waiting = player;
    player.onplay = player.onvolumechange = () => this.#claim(player);
    // The last is for a sound track that shows itself late.
    player.onpause = player.onloadeddata = player.ontimeupdate = () => this.#settle();
    this.#settle();
    return () => {
      player.pause();
      this.#players.delete(player);
      if (this.#waiting === player) this.#waiting = undefined;
      this.#settle();
    };
  }

  /** The visitor wants to be heard. */
  silence(): void {
    this.#waiting = undefined;
    for (const player of this.#players) if (isSounding(player)) player.pause();
  }

  #claim(player: Player): void {
    if (!player.paused) {
      for (const other of this.#players) if (other !== player) other.pause();
      this.#waiting = undefined;
    }
    if (isSounding(player)) {
      this.#yielded = momentOf(this.#client.view);
      if (this.#client.view.phase === 'speaking') this.#client.interrupt();
    }
    this.#settle();
  }

  #settle(): void {
    const { view } = this.#client;
    const moment = momentOf(view);
    if (moment !== this.#yielded) this.#yielded = undefined;
    const isCovered = view.questions.length > 0 || view.away;
    const isTaken = (view.phase !== 'idle' || view.talk === 'held') && !this.#yielded;
    const mayPlay = (player: Player) => !isCovered && !(isTaken && hasSound(player));

    for (const player of this.#players) {
      if (player.paused || mayPlay(player)) continue;
      player.pause();
      this.#waiting = player;
    }
    // The visitor has moved on, and may well have asked for it to stop.
    if (view.shownIsOld) this.#waiting = undefined;
    const next = this.#waiting;
    if (next && mayPlay(next)) {
      this.#waiting = undefined;
      play(next);
    }
    this.#tellMicrophone();
  }

  #tellMicrophone(): void {
    if ([...this.#players].some(isSounding)) {
      clearTimeout(this.#echo);
      this.#echo = undefined;
      this.#client.setMediaSounding(true);
    } else {
      this.#echo ??= setTimeout(() => this.#client.setMediaSounding(false), ECHO_MS);
    }
  }
}

const momentOf = ({ phase, talk }: View) => `${phase} ${talk}`;

const isSounding = (player: Player) => !player.paused && !player.error && hasSound(player);

/** Until the file is known to be silent, it is taken to have sound. */
function hasSound(player: Player): boolean {
  if (player.muted || player.volume === 0) return false;
  if (player.readyState < player.HAVE_CURRENT_DATA || player instanceof HTMLAudioElement) return true;
  return Boolean(
    player.mozHasAudio ?? player.audioTracks?.length ?? player.webkitAudioDecodedByteCount ?? true,
  );
}

function play(player: Player): void {
  player
    .play()
    .catch((error: Error) => {
      if (error.name !== 'NotAllowedError' || player instanceof HTMLAudioElement) return;
      player.muted = true;
      return player.play();
    })
    // The controls remain, and a file that will not load is reported by its `error` event.
    .catch(() => {});
}
