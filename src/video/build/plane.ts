import type { Bitmap } from '../drawing/bitmap.ts';
import { clamp, mix } from '../drawing/numbers.ts';

/** One number for each pixel. */
export interface Plane {
  values: Float32Array;
  width: number;
  height: number;
}

export function blankPlane(width: number, height: number): Plane {
  return { values: new Float32Array(width * height), width, height };
}

export function channelOf({ data, width, height }: Bitmap, channel: number): Plane {
  const plane = blankPlane(width, height);
  for (let index = 0; index < width * height; index++) plane.values[index] = data[4 * index + channel] ?? 0;
  return plane;
}

/** The green of a picture, which is most of its brightness. */
export const brightnessOf = (bitmap: Bitmap) => channelOf(bitmap, 1);

/** The brightness of a picture made `factor` times smaller. */
export function shrunk({ data, width, height }: Bitmap, factor: number): Plane {
  const small = blankPlane(Math.floor(width / factor), Math.floor(height / factor));
  for (let y = 0, index = 0; y < small.height; y++) {
    for (let x = 0; x < small.width; x++, index++) {
      let total = 0;
      for (let row = y * factor; row < (y + 1) * factor; row++) {
        const first = 4 * (row * width + x * factor);
        for (let byte = first + 1; byte < first + 4 * factor; byte += 4) total += data[byte] ?? 0;
      }
      small.values[index] = total / (factor * factor);
    }
  }
  return small;
}

/** The value between pixels, whose middles are at whole numbers. */
export function valueAt({ values, width, height }: Plane, x: number, y: number): number {
  const across = clamp(x, 0, width - 1.001);
  const down = clamp(y, 0, height - 1.001);
  const first = (down | 0) * width + (across | 0);
  const share = across - (across | 0);
  const upper = mix(values[first] ?? 0, values[first + 1] ?? 0, share);
  const lower = mix(values[first + width] ?? 0, values[first + width + 1] ?? 0, share);
  return mix(upper, lower, down - (down | 0));
}

/** Close to a Gaussian blur: the mean within `reach`, taken twice each way. */
export function blurred(plane: Plane, reach: number): Plane {
  let result = plane;
  for (let pass = 0; pass < 4; pass++) result = blurAndTranspose(result, reach);
  return result;
}

function blurAndTranspose({ values, width, height }: Plane, reach: number): Plane {
  const result = new Float32Array(values.length);
  for (let y = 0; y < height; y++) {
    const row = y * width;
    let total = 0;
    for (let x = -reach; x <= reach; x++) total += values[row + Math.max(0, Math.min(x, width - 1))] ?? 0;
    for (let x = 0; x < width; x++) {
      result[x * height + y] = total / (2 * reach + 1);
      total +=
        (values[row + Math.min(x + reach + 1, width - 1)] ?? 0) - (values[row + Math.max(x - reach, 0)] ?? 0);
    }
  }
  return { values: result, width: height, height: width };
}
