import { mix } from './pose.ts';

/** A garment's colour in the art, then its shadow and its highlight, each as `#RRGGBB`. */
export type Cloth = [colour: string, shadow: string, highlight: string];

/** The drawing with its garment in another colour, and shaded to match. */
export function dressed(drawing: string, cloth: Cloth, colour: string): string {
  const channels = /^#(\w\w)(\w\w)(\w\w)$/.exec(colour)?.slice(1) ?? [];
  const values = channels.map((hex) => Number.parseInt(hex, 16));
  if (values.length === 0 || values.some(Number.isNaN)) return drawing;
  const shade = (change: (value: number) => number) => `rgb(${values.map(change).map(Math.round).join(' ')})`;
  // The highlight gains a little white too, so that black cloth keeps its folds.
  const shades = [
    shade((value) => value),
    shade((value) => 0.66 * value),
    shade((value) => mix(Math.min(255, 1.15 * value), 255, 0.11)),
  ];
  return drawing.replace(new RegExp(cloth.join('|'), 'g'), (found) => shades[cloth.indexOf(found)] ?? found);
}
