import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { systemCode } from '../assets/disk.ts';
import { CompereError } from '../base/errors.ts';
import type { Flow } from '../base/flow.ts';
import { type Bitmap, blankBitmap, type Size } from './drawing/bitmap.ts';

const COMPLAINT_KEPT = 2000;
const INSTALL =
  'Install it with `sudo apt-get install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`, ' +
  'or give its path in COMPERE_FFMPEG.';

type Input = Iterable<Uint8Array> | Flow<Uint8Array>;

/** FFmpeg ran, and could not do what it was asked. */
export class FfmpegError extends CompereError {
  constructor(complaint: string) {
    const said = complaint.trim().split('\n').at(-1);
    super('failed', `FFmpeg failed: ${said}.`, { remedy: `It needs libvpx and libx264. ${INSTALL}` });
  }
}

/** Runs the machine's FFmpeg on `input`, and gives what it writes. A reader that stops early ends it. */
export async function* ffmpeg(args: string[], input: Input = []): Flow<Buffer> {
  const child = spawn(process.env.COMPERE_FFMPEG || 'ffmpeg', ['-v', 'error', '-nostdin', '-y', ...args]);
  await once(child, 'spawn').catch((cause) => {
    if (systemCode(cause) !== 'ENOENT') throw cause;
    throw new CompereError('failed', 'Video needs FFmpeg, which was not found.', { remedy: INSTALL, cause });
  });
  const closed = once(child, 'close');
  let complaint = '';
  child.stderr
    .setEncoding('utf8')
    .on('data', (text) => (complaint = (complaint + text).slice(-COMPLAINT_KEPT)));
  // FFmpeg may stop reading once it has what it needs, so only the input's own failure counts.
  const source = Readable.from(input, { highWaterMark: 1 });
  const fed = pipeline(source, child.stdin).catch((error) => (isBrokenPipe(error) ? undefined : error));
  try {
    yield* child.stdout;
    const [[code], failure] = await Promise.all([closed, fed]);
    if (failure) throw failure;
    if (code !== 0) throw new FfmpegError(complaint);
  } finally {
    child.kill('SIGKILL');
  }
}

function isBrokenPipe(error: unknown): boolean {
  return ['EPIPE', 'EOF', 'ECONNRESET', 'ERR_STREAM_PREMATURE_CLOSE'].includes(String(systemCode(error)));
}

/** Fails, with the way to install it, if there is no FFmpeg. */
export async function checkFfmpeg(): Promise<void> {
  await buffer(ffmpeg(['-version']));
}

/** The output that `bitmapsIn` reads. Each picture in it says its own size. */
export const AS_BITMAPS = ['-pix_fmt', 'rgba', '-c:v', 'pam', '-f', 'image2pipe', 'pipe:1'];
const BITMAP_HEADER = /^P7\nWIDTH (\d+)\nHEIGHT (\d+)\n.*?ENDHDR\n/s;
const LONGEST_HEADER = 100;

export async function* bitmapsIn(chunks: Flow<Buffer>): AsyncGenerator<Bitmap> {
  let bitmap: Bitmap | undefined;
  let filled = 0;
  let unread: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    unread = unread.length > 0 ? Buffer.concat([unread, chunk]) : chunk;
    while (unread.length > 0) {
      if (!bitmap) {
        const header = BITMAP_HEADER.exec(unread.toString('latin1', 0, LONGEST_HEADER));
        if (!header) break;
        bitmap = blankBitmap(Number(header[1]), Number(header[2]));
        filled = 0;
        unread = unread.subarray(header[0].length);
      }
      const piece = unread.subarray(0, bitmap.data.length - filled);
      bitmap.data.set(piece, filled);
      filled += piece.length;
      unread = unread.subarray(piece.length);
      if (filled < bitmap.data.length) break;
      yield bitmap;
      bitmap = undefined;
    }
  }
}

export const bytesOf = ({ data }: Bitmap) => Buffer.from(data.buffer, data.byteOffset, data.length);

/** The input for the `bytesOf` each bitmap, one after another. */
export function fromBitmaps({ width, height }: Size, rate: number): string[] {
  return ['-f', 'rawvideo', '-pix_fmt', 'rgba', '-s', `${width}x${height}`, '-r', `${rate}`, '-i', 'pipe:0'];
}

/** FFmpeg's quicker way between RGB and YUV darkens a picture a little each time. */
export const EXACT_COLOURS = 'accurate_rnd+full_chroma_int';

/** Video in the colours that every player assumes, and marked as such. */
// biome-ignore format: flags read better beside their values
export const VIDEO_COLOURS = [
  '-vf', `scale=out_color_matrix=bt709:flags=bicubic+${EXACT_COLOURS}`, '-pix_fmt', 'yuv420p',
  '-colorspace', 'bt709', '-color_primaries', 'bt709', '-color_trc', 'iec61966-2-1', '-color_range', 'tv',
];

export function toJpeg(bitmap: Bitmap): Promise<Buffer> {
  const jpeg = ['-sws_flags', EXACT_COLOURS, '-pix_fmt', 'yuvj444p', '-q:v', '2', '-f', 'mjpeg', 'pipe:1'];
  return buffer(ffmpeg([...fromBitmaps(bitmap, 1), ...jpeg], [bytesOf(bitmap)]));
}

/** The frames of a file that Compere wrote. */
export function decode(format: 'jpeg_pipe' | 'ivf', file: Input): AsyncGenerator<Bitmap> {
  const colours = ['-sws_flags', `bicubic+${EXACT_COLOURS}`];
  return bitmapsIn(ffmpeg(['-f', format, '-i', 'pipe:0', ...colours, ...AS_BITMAPS], file));
}

export async function firstOf(bitmaps: Flow<Bitmap>): Promise<Bitmap> {
  for await (const bitmap of bitmaps) return bitmap;
  throw new FfmpegError('there is no picture');
}
