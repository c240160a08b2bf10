import * as z from 'zod/mini';

/** The size of a portrait's picture, in pixels. */
export const PORTRAIT = { width: 720, height: 1016 };

export type Point = [x: number, y: number];

/** The 468 points of MediaPipe's face mesh, in the picture's pixels. */
export const Landmarks = z.array(z.tuple([z.number(), z.number()])).check(z.length(468));

/** Lines across the face, as indexes of landmarks. Each runs from the viewer's left to the right. */
// biome-ignore format: a table reads better
export const LINES = {
  upperLipTop:    [61, 185, 40, 39, 37, 0, 267, 269, 270, 409, 291],
  upperLipBottom: [61, 191, 80, 81, 82, 13, 312, 311, 310, 415, 291],
  lowerLipTop:    [61, 95, 88, 178, 87, 14, 317, 402, 318, 324, 291],
  lowerLipBottom: [61, 146, 91, 181, 84, 17, 314, 405, 321, 375, 291],
  jaw:            [132, 58, 172, 136, 150, 149, 176, 148, 152, 377, 400, 378, 379, 365, 397, 288, 361],
  leftLid:        [33, 246, 161, 160, 159, 158, 157, 173, 133],
  leftLowerLid:   [33, 7, 163, 144, 145, 153, 154, 155, 133],
  leftBrow:       [46, 53, 52, 65, 55],
  rightLid:       [362, 398, 384, 385, 386, 387, 388, 466, 263],
  rightLowerLid:  [362, 382, 381, 380, 374, 373, 390, 249, 263],
  rightBrow:      [285, 295, 282, 283, 276],
};

// biome-ignore format: a table reads better
const SPOTS = {
  leftEyeCorner: 33, rightEyeCorner: 263, leftCheek: 234, rightCheek: 454, noseTip: 1, underNose: 2, chin: 152,
  leftMouthCorner: 61, rightMouthCorner: 291, upperLip: 13, lowerLip: 14,
};

export const pointAt = (landmarks: Point[], index: number): Point => landmarks[index] ?? [0, 0];

export const spot = (landmarks: Point[], name: keyof typeof SPOTS) => pointAt(landmarks, SPOTS[name]);

export function span(landmarks: Point[], from: keyof typeof SPOTS, to: keyof typeof SPOTS): number {
  const [[x1, y1], [x2, y2]] = [spot(landmarks, from), spot(landmarks, to)];
  return Math.hypot(x2 - x1, y2 - y1);
}

/** Whether the lips are far enough apart for teeth to show. */
export function isMouthOpen(landmarks: Point[]): boolean {
  return (
    span(landmarks, 'upperLip', 'lowerLip') > 0.06 * span(landmarks, 'leftMouthCorner', 'rightMouthCorner')
  );
}
