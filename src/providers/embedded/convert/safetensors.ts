import type { FileHandle } from 'node:fs/promises';
import { z } from 'zod';
import { parseJson } from '../../../base/json.ts';

const MAX_HEADER_BYTES = 2 ** 24;

const Entry = z.object({
  dtype: z.literal('BF16'),
  shape: z.array(z.int().positive()).min(1).max(2),
  data_offsets: z.tuple([z.int(), z.int()]),
});

export interface StoredTensor {
  name: string;
  shape: number[];
  file: FileHandle;
  /** Where its data starts in the file. */
  position: number;
}

export async function listTensors(file: FileHandle): Promise<StoredTensor[]> {
  const length = Number((await readExactly(file, 0, 8)).readBigUInt64LE());
  if (length > MAX_HEADER_BYTES) throw new Error('the weights are not in the safetensors format');
  const header = parseJson((await readExactly(file, 8, length)).toString());
  return Object.entries(z.record(z.string(), z.unknown()).parse(header))
    .filter(([name]) => name !== '__metadata__')
    .map(([name, entry]) => {
      const { shape, data_offsets } = Entry.parse(entry);
      return { name, shape, file, position: 8 + length + data_offsets[0] };
    });
}

/** `count` values of a tensor, from the one at `start`. */
export async function readValues(tensor: StoredTensor, start: number, count: number): Promise<Float32Array> {
  const bytes = await readExactly(tensor.file, tensor.position + start * 2, count * 2);
  // A bfloat16 is the upper half of a float32.
  const bits = new Uint32Array(new Uint16Array(bytes.buffer, bytes.byteOffset, count));
  for (let i = 0; i < count; i++) bits[i] = (bits[i] ?? 0) << 16;
  return new Float32Array(bits.buffer);
}

async function readExactly(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
  if (bytesRead < length) throw new Error('the weights file is cut short');
  return buffer;
}
