import { randomUUID } from 'node:crypto';
import { open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Bitmap, blankBitmap } from '../drawing/bitmap.ts';
import { bytesOf, FfmpegError } from '../ffmpeg.ts';
import type { Footage } from './footage.ts';
import type { View } from './view.ts';

export interface FrameStore {
  read(index: number): Promise<Bitmap>;
  close(): Promise<void>;
}

/**
 * Keeps the frames at the `wanted` indexes on disk, since they would fill a gigabyte of memory. The file
 * loses its name as soon as it is open, so even a killed build leaves no picture of anyone behind.
 */
export async function storeFrames(
  footage: Footage,
  wanted: number[],
  { box, size }: View,
): Promise<FrameStore> {
  const path = join(tmpdir(), `compere-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  await unlink(path);

  const order = [...new Set(wanted)].sort((a, b) => a - b);
  for await (const frame of footage.closeUps(order, box, size)) await file.appendFile(bytesOf(frame));
  return {
    async read(index) {
      const bitmap = blankBitmap(size.width, size.height);
      const { length } = bitmap.data;
      const { bytesRead } = await file.read(bytesOf(bitmap), 0, length, order.indexOf(index) * length);
      if (bytesRead < length) throw new FfmpegError('it gave fewer frames the second time');
      return bitmap;
    },
    close: () => file.close(),
  };
}
