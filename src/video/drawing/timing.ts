import type { Shape } from '../../protocol/shapes.ts';
import { smooth } from './numbers.ts';

/** A closure is held this much longer at each end, so that it cannot fall between two frames. */
const CLOSURE_MARGIN = 0.008;

/** How much of the time `middle`, blurred by `reach` to each side, lies within the shape. */
export function shareOf({ start, end }: Shape, reach: number, middle = 0): number {
  return smooth(0.5 + (end - middle) / (2 * reach)) - smooth(0.5 + (start - middle) / (2 * reach));
}

/** From 0 to 1: how far a closure overrides its neighbours at time 0, if it takes `seconds` to make. */
export function closing({ start, end }: Shape, seconds: number): number {
  return smooth(1 - (Math.max(start, -end) - CLOSURE_MARGIN) / seconds);
}

/** The shapes within `reach` of a time, timed from it. */
export function shapesAround(shapes: Shape[], time: number, reach: number): Shape[] {
  return shapes
    .filter(({ start, end }) => start < time + reach && end > time - reach)
    .map((shape) => ({ ...shape, start: shape.start - time, end: shape.end - time }));
}
