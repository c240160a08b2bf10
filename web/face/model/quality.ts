import { Quality } from '../quality.ts';

/** `sharpness` is the share of the screen's pixels, each way, that are drawn. */
const LEVELS = [
  { sharpness: 1, flat: false },
  { sharpness: 0.7, flat: false },
  { sharpness: 1, flat: true },
  { sharpness: 0.7, flat: true },
  { sharpness: 0.5, flat: true },
] as const;

export type Level = (typeof LEVELS)[number];

export function modelQuality(hasGpu: boolean): Quality<Level> {
  return new Quality(LEVELS, hasGpu ? 0 : LEVELS.findIndex(({ flat }) => flat));
}
