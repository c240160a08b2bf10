import { randomUUID } from 'node:crypto';
import { open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Flow } from '../../base/flow.ts';
import { type Bitmap, blankBitmap } from '../drawing/bitmap.ts';
import { bytesOf, FfmpegError } from '../ffmpeg.ts';

export interface FrameStore {
  read(index: number): Promise<Bitmap>;
  close(): Promise<void>;
}

/**
 * Keeps the frames at the `wanted` indexes on disk, since they would fill a gigabyte of memory. The file
 * loses its name as soon as it is open, so even a killed build leaves no picture of anyone behind.
 */
export async function storeFrames(frames: Flow<Bitmap>, wanted: number[]): Promise<FrameStore> {
  const path = join(tmpdir(), `compere-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  await unlink(path);

  const order = [...new Set(wanted)].sort((a, b) => a - b);
  let [index, stored] = [0, 0];
  for await (const frame of frames) {
    if (index++ !== order[stored]) continue;
    await file.appendFile(bytesOf(frame));
    if (++stored < order.length) continue;
    return {
      async read(wantedIndex) {
        const bitmap = blankBitmap(frame.width, frame.height);
        await file.read(
          bytesOf(bitmap),
          0,
          bitmap.data.length,
          order.indexOf(wantedIndex) * bitmap.data.length,
        );
        return bitmap;
      },
      close: () => file.close(),
    };
  }
  throw new FfmpegError('it gave fewer frames the second time');
}
