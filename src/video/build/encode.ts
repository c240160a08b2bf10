import { buffer } from 'node:stream/consumers';
import type { Flow } from '../../base/flow.ts';
import type { Film } from '../../protocol/film.ts';
import { sum } from '../drawing/numbers.ts';
import { ffmpeg, fromBitmaps, VIDEO_COLOURS } from '../ffmpeg.ts';

/** With the other files, this keeps a presenter under 10 MB. */
const MOST_BITS = 6.5e6 * 8;
/** VP9's quantisers. With a coarser best, the grain would be seen to change at each key frame. */
const QUANTISER = { best: 8, worst: 44 };

/** All the clips as one VP9 stream. Each begins with a key frame, so they can be decoded in any order. */
export function encodeClips(
  film: Pick<Film, 'width' | 'height' | 'rate' | 'clips'>,
  frames: Flow<Uint8Array>,
) {
  const lengths = film.clips.map(({ heads }) => heads.length);
  const isFirst = lengths.map((_, clip) => `eq(n,${sum(lengths.slice(0, clip))})`).join('+');
  const bitsPerSecond = Math.round((MOST_BITS * film.rate) / sum(lengths));
  // biome-ignore format: flags read better beside their values
  const vp9 = [
    '-c:v', 'libvpx-vp9', '-deadline', 'realtime', '-cpu-used', '6', '-row-mt', '1', '-lag-in-frames', '0',
    '-b:v', `${bitsPerSecond}`, '-qmin', `${QUANTISER.best}`, '-qmax', `${QUANTISER.worst}`,
    '-g', '9999', '-force_key_frames', `expr:${isFirst}`,
  ];
  return buffer(
    ffmpeg([...fromBitmaps(film, film.rate), ...VIDEO_COLOURS, ...vp9, '-f', 'ivf', 'pipe:1'], frames),
  );
}
