import { PORTRAIT, type Point } from '../../protocol/landmarks.ts';
import type { Box, Picture } from './picture.ts';

/** How far down a portrait the eyes lie. */
const EYE_LEVEL = 0.34;

/** The head and shoulders around the point between the eyes: `wanted` pixels wide, or as much as the picture has. */
export function framing(picture: Omit<Picture, 'data'>, [x, y]: Point, wanted: number): Box {
  const aspect = PORTRAIT.width / PORTRAIT.height;
  const width = Math.floor(Math.min(wanted, picture.width, picture.height * aspect));
  const height = Math.floor(width / aspect);
  const within = (start: number, room: number) => Math.round(Math.max(0, Math.min(start, room)));
  return {
    left: within(x - width / 2, picture.width - width),
    top: within(y - EYE_LEVEL * height, picture.height - height),
    width,
    height,
  };
}
