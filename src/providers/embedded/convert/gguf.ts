import { type Encoding, encodedBytes } from './quantize.ts';

/** The header and every tensor are padded to a multiple of this. */
const ALIGNMENT = 32;
const VERSION = 3;
const TYPE = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };

export interface TensorInfo {
  name: string;
  /** Outermost dimension first, as in safetensors. */
  shape: readonly number[];
  encoding: Encoding;
}

/** Metadata values, each as its type followed by its bytes. */
export const field = {
  uint: (value: number) => Buffer.concat([uint32(TYPE.uint32), uint32(value)]),
  float: (value: number) => Buffer.concat([uint32(TYPE.float32), Buffer.from(Float32Array.of(value).buffer)]),
  bool: (value: boolean) => Buffer.concat([uint32(TYPE.bool), Buffer.of(Number(value))]),
  string: (value: string) => Buffer.concat([uint32(TYPE.string), string(value)]),
  strings: (values: readonly string[]) => array(TYPE.string, values.map(string)),
  ints: (values: readonly number[]) => array(TYPE.int32, values.map(uint32)),
};

/** All of a GGUF file up to its first tensor's data. */
export function ggufHeader(metadata: Record<string, Buffer>, tensors: readonly TensorInfo[]): Buffer {
  const entries = Object.entries(metadata);
  const parts = [Buffer.from('GGUF'), uint32(VERSION), uint64(tensors.length), uint64(entries.length)];
  for (const [key, value] of entries) parts.push(string(key), value);
  let offset = 0;
  for (const { name, shape, encoding } of tensors) {
    parts.push(string(name), uint32(shape.length), ...shape.toReversed().map(uint64));
    parts.push(uint32(encoding.ggmlType), uint64(offset));
    const values = shape.reduce((product, size) => product * size);
    offset += encodedBytes(encoding, values);
    offset += padding(offset).length;
  }
  const header = Buffer.concat(parts);
  return Buffer.concat([header, padding(header.length)]);
}

/** What must follow `length` bytes to align the next tensor. */
export function padding(length: number): Buffer {
  return Buffer.alloc((ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT);
}

function array(type: number, items: Buffer[]): Buffer {
  return Buffer.concat([uint32(TYPE.array), uint32(type), uint64(items.length), ...items]);
}

function string(value: string): Buffer {
  const bytes = Buffer.from(value);
  return Buffer.concat([uint64(bytes.length), bytes]);
}

function uint32(value: number): Buffer {
  return Buffer.from(Uint32Array.of(value).buffer);
}

function uint64(value: number): Buffer {
  return Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
}
