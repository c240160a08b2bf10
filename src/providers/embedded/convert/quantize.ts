/** A way to store a tensor's values, as GGUF defines it: in blocks of a fixed size. */
export interface Encoding {
  ggmlType: number;
  blockValues: number;
  blockBytes: number;
  encode(values: Float32Array, out: Buffer): void;
}

const BLOCK = 32;

export const F32: Encoding = {
  ggmlType: 0,
  blockValues: 1,
  blockBytes: 4,
  encode(values, out) {
    for (const [index, value] of values.entries()) out.writeFloatLE(value, index * 4);
  },
};

/** A half-precision scale, then 32 signed bytes. */
export const Q8_0: Encoding = {
  ggmlType: 8,
  blockValues: BLOCK,
  blockBytes: 34,
  encode(values, out) {
    for (let from = 0, to = 0; from < values.length; from += BLOCK, to += 34) {
      const scale = Math.abs(peak(values, from)) / 127;
      const inverse = scale && 1 / scale;
      out.writeUInt16LE(toHalf(scale), to);
      for (let i = 0; i < BLOCK; i++)
        out[to + 2 + i] = (((values[from + i] ?? 0) * inverse + 128.5) | 0) - 128;
    }
  },
};

/** A half-precision scale, then 16 bytes. Byte i holds the levels of values i and i + 16, each plus 8. */
export const Q4_0: Encoding = {
  ggmlType: 2,
  blockValues: BLOCK,
  blockBytes: 18,
  encode(values, out) {
    for (let from = 0, to = 0; from < values.length; from += BLOCK, to += 18) {
      const largest = peak(values, from);
      const inverse = largest && -8 / largest;
      let product = 0;
      let squares = 0;
      for (let i = 0; i < 16; i++) {
        const first = values[from + i] ?? 0;
        const second = values[from + i + 16] ?? 0;
        const low = Math.min(15, (first * inverse + 8.5) | 0) - 8;
        const high = Math.min(15, (second * inverse + 8.5) | 0) - 8;
        out[to + 2 + i] = (low + 8) | ((high + 8) << 4);
        product += first * low + second * high;
        squares += low * low + high * high;
      }
      // The least-squares scale for these levels loses less than the scale that chose them.
      out.writeUInt16LE(toHalf(squares && product / squares), to);
    }
  },
};

export function encodedBytes(encoding: Encoding, values: number): number {
  return (values / encoding.blockValues) * encoding.blockBytes;
}

/** The value in a block that is furthest from zero. */
function peak(values: Float32Array, from: number): number {
  let found = 0;
  let size = 0;
  for (let i = from; i < from + BLOCK; i++) {
    const value = values[i] ?? 0;
    if (Math.abs(value) > size) {
      size = Math.abs(value);
      found = value;
    }
  }
  return found;
}

const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);

/** The bits of the nearest half-precision number. Scales are far below its largest, 65504. */
function toHalf(value: number): number {
  const sign = value < 0 ? 0x8000 : 0;
  const size = Math.abs(value);
  if (size < 2 ** -14) return sign | Math.round(size * 2 ** 24);
  single[0] = size;
  return sign | ((((singleBits[0] ?? 0) + 0x1000) >>> 13) - ((127 - 15) << 10));
}
