// The landmarks of MediaPipe's face mesh that a build follows, and their places in its own list of points.
import { range } from '../drawing/numbers.ts';

/** The inner four rings of the lower face's mesh. The two beyond them are derived. */
// biome-ignore format: a table reads better
const MOUTH = [
  78,  191, 80,  81,  82,  13,  312, 311, 310, 415, 308, 324, 318, 402, 317, 14,  87,  178, 88,  95,
  61,  185, 40,  39,  37,  0,   267, 269, 270, 409, 291, 375, 321, 405, 314, 17,  84,  181, 91,  146,
  212, 216, 206, 165, 167, 164, 393, 391, 426, 436, 432, 422, 424, 418, 421, 200, 201, 194, 204, 202,
  192, 187, 36,  98,  97,  2,   326, 327, 266, 411, 416, 364, 395, 369, 396, 175, 171, 140, 170, 135,
];
/** Skin that speech leaves still: the nose and the tops of the cheeks. */
const STILL_SKIN = [168, 6, 197, 195, 5, 4, 196, 419, 45, 275, 116, 345, 117, 346];
/** These are still too, but lie where a blink or the background would mislead a search for the same skin. */
const OUTLINE = [33, 263, 133, 362, 10, 151, 127, 356, 234, 454];
const LIDS = [159, 145, 386, 374];
const CHIN = 152;

export const FOLLOWED = [...MOUTH, ...STILL_SKIN, ...OUTLINE, ...LIDS, CHIN];

const placesOf = (landmarks: number[]) => landmarks.map((landmark) => FOLLOWED.indexOf(landmark));

export const MOUTH_POINTS = range(0, MOUTH.length);
export const RIGID_POINTS = placesOf([...STILL_SKIN, ...OUTLINE]);
export const SKIN_POINTS = placesOf([...MOUTH.slice(MOUTH.length / 2), ...STILL_SKIN]);
/** Each upper lid, then the lower. */
export const LID_POINTS = placesOf(LIDS);

export const SPOTS = {
  leftEye: FOLLOWED.indexOf(33),
  rightEye: FOLLOWED.indexOf(263),
  forehead: FOLLOWED.indexOf(10),
  underNose: FOLLOWED.indexOf(2),
};
