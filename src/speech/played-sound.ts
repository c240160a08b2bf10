import type { Ms } from '../base/clock.ts';
import { MICROPHONE_RATE } from '../protocol/audio.ts';
import { resampled } from './resample.ts';

/** Long enough for the echo in an utterance to be looked for once it has been recognised. */
const KEPT: Ms = 6000;
/** A report that comes this much later than it was due shows that playback had stopped. */
const LATE: Ms = 60;

/** Sound that was played with no break. */
interface Run {
  end: Ms;
  sampleRate: number;
  pieces: Int16Array[];
}

/** What the client's loudspeaker has lately played, and when. */
export class PlayedSound {
  #runs: Run[] = [];

  /** The client has just reported that it played these samples. */
  add(samples: Int16Array, sampleRate: number, now: Ms): void {
    const last = this.#runs.at(-1);
    const due = (last?.end ?? 0) + (1000 * samples.length) / sampleRate;
    if (last?.sampleRate === sampleRate && now <= due + LATE) {
      // A report can be late but never early, so the soonest one tells the time.
      last.end = Math.min(due, now);
      last.pieces.push(samples);
      let excess = lengthOf(last) - (KEPT * sampleRate) / 1000;
      while (excess > (last.pieces[0]?.length ?? excess)) excess -= last.pieces.shift()?.length ?? 0;
    } else {
      this.#runs = this.#runs.filter(({ end }) => end > now - KEPT);
      this.#runs.push({ end: now, sampleRate, pieces: [samples] });
    }
  }

  /** At the microphone's rate. Undefined if nothing was played then. */
  between(from: Ms, to: Ms): Float32Array | undefined {
    const sampleRate = this.#runs.findLast(({ end }) => end > from)?.sampleRate;
    if (!sampleRate) return undefined;
    const excerpt = (start: number, count: number) => {
      const sound = new Float32Array(count);
      for (const run of this.#runs.filter((each) => each.sampleRate === sampleRate)) {
        let at = Math.round(((run.end - from) * sampleRate) / 1000) - lengthOf(run) - start;
        for (const piece of run.pieces) {
          if (at < count) sound.set(piece.subarray(Math.max(0, -at), count - at), Math.max(0, at));
          at += piece.length;
        }
      }
      return sound;
    };
    return resampled(
      excerpt,
      sampleRate,
      MICROPHONE_RATE,
    )(0, Math.round(((to - from) * MICROPHONE_RATE) / 1000));
  }
}

function lengthOf({ pieces }: Run): number {
  return pieces.reduce((length, piece) => length + piece.length, 0);
}
