import { buffer, text } from 'node:stream/consumers';
import { usageError } from '../../base/errors.ts';
import { MICROPHONE_RATE, toSamples } from '../../protocol/audio.ts';
import type { Bitmap, Box, Size } from '../drawing/bitmap.ts';
import { at, clamp } from '../drawing/numbers.ts';
import { AS_BITMAPS, bitmapsIn, EXACT_COLOURS, FfmpegError, ffmpeg, firstOf } from '../ffmpeg.ts';
import { median, runsOf } from './statistics.ts';

/** Frames a second. Faster footage is thinned, and slower has frames repeated. */
const RATES = { least: 24, most: 30 };
const MOST_PIXELS = 4096 * 4096;
/** Some cameras' pixels are not square. */
const SQUARE_PIXELS = 'scale=round(iw*sar):ih';

/**
 * FFmpeg reads the file from us, through a cache in which it can seek. With only these formats and
 * protocols allowed, a playlist posing as a video cannot make it open another file or an address.
 */
// biome-ignore format: flags read better beside their values
const INPUT = [
  '-protocol_whitelist', 'cache,pipe', '-format_whitelist', 'mov,matroska,avi,mpeg,mpegts',
  '-max_pixels', `${MOST_PIXELS}`, '-read_ahead_limit', '-1', '-i', 'cache:pipe:0',
];

/** A video as it is meant to be seen: upright, with square pixels, at a steady rate. */
export interface Footage extends Size {
  rate: number;
  /** How many frames a second the camera really gave, on average. */
  filmedRate: number;
  seconds: number;
  /** Every frame, quickly scaled to `size`. */
  frames(size: Size): AsyncGenerator<Bitmap>;
  /** The `box` of the frames at these indexes, which must ascend, carefully scaled to `size`. */
  closeUps(indexes: number[], box: Box, size: Size): AsyncGenerator<Bitmap>;
  /** Mono, at `MICROPHONE_RATE`, from the time of the first frame. Empty if it has no sound. */
  sound(): Promise<Int16Array>;
  /** Its beginning, as a small WebM file with sound. */
  opening(seconds: number): Promise<Buffer>;
}

export async function openFootage(file: Uint8Array): Promise<Footage> {
  const read = (...args: string[]) => ffmpeg([...INPUT, ...args], [file]);
  const pictures = (filters: string) => bitmapsIn(read('-map', '0:V:0', '-vf', filters, ...AS_BITMAPS));
  const packets = (streams: string) => text(read('-map', streams, '-c', 'copy', '-f', 'framecrc', 'pipe:1'));

  const { rate, filmedRate, seconds } = timingOf(await packets('0:V:0').catch(unreadable));
  const { width, height } = await firstOf(pictures(SQUARE_PIXELS)).catch(unreadable);
  async function* steadyPictures(...filters: string[]) {
    try {
      // A recording may change its size on the way.
      yield* pictures([`fps=${rate}:start_time=0`, `scale=${width}:${height}`, ...filters].join());
    } catch (error) {
      unreadable(error);
    }
  }
  return {
    ...{ width, height, rate, filmedRate, seconds },
    frames: (size) => steadyPictures(`scale=${size.width}:${size.height}:flags=area`),
    closeUps(indexes, box, size) {
      const runs = runsOf(Math.max(...indexes) + 1, (index) => indexes.includes(index));
      return steadyPictures(
        `select='${runs.map(({ start, end }) => `between(n,${start},${end - 1})`).join('+')}'`,
        `setpts=N/${rate}/TB`,
        `crop=${box.width}:${box.height}:${box.left}:${box.top}:exact=1`,
        `scale=${size.width}:${size.height}:flags=lanczos+${EXACT_COLOURS}`,
      );
    },
    async sound() {
      const steady = `aresample=${MICROPHONE_RATE}:async=1:first_pts=0`;
      const mono = ['-af', steady, '-ac', '1', '-t', `${seconds}`, '-f', 's16le', 'pipe:1'];
      // It fails where there is no sound to map, and footage is usable without.
      return buffer(read('-map', '0:a:0', ...mono)).then(toSamples, () => new Int16Array());
    },
    opening(length) {
      const small = ['-vf', 'fps=15,scale=-2:240', '-c:v', 'libvpx', '-deadline', 'realtime', '-b:v', '200k'];
      return buffer(read('-t', `${length}`, '-map_metadata', '-1', ...small, '-f', 'webm', 'pipe:1'));
    },
  };
}

/** From a list of the packets, since a browser's recording does not say how long it is. */
function timingOf(packets: string): Pick<Footage, 'rate' | 'filmedRate' | 'seconds'> {
  const [, units = 1, perSecond = 1] = /^#tb 0: (\d+)\/(\d+)/m.exec(packets) ?? [];
  const times = [...packets.matchAll(/^0, +-?\d+, +(-?\d+),/gm)]
    .map(([, time]) => (Number(time) * Number(units)) / Number(perSecond))
    .filter((time) => time >= 0)
    .sort((a, b) => a - b);
  const step = median(times.slice(1).map((time, index) => time - at(times, index)));
  if (!(step > 0)) throw usageError('This is a still picture, not a video.', 'Record the person speaking.');
  const filmed = Math.round(1 / step);
  const thinned = filmed / Math.ceil(filmed / (RATES.most + 2));
  const seconds = at(times, times.length - 1) + step;
  return {
    rate: Math.round(clamp(thinned, RATES.least, RATES.most)),
    filmedRate: times.length / seconds,
    seconds,
  };
}

function unreadable(cause: unknown): never {
  if (!(cause instanceof FfmpegError)) throw cause;
  throw usageError(
    'This is not a video that can be read.',
    'Give a whole MP4, MOV or WebM file, of 4K or smaller.',
  );
}
