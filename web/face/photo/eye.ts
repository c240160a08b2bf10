import { LINES, type Point, pointAt } from '../../../src/protocol/landmarks.ts';
import { clamp, mix, type Pose, smooth } from '../pose.ts';
import { dimmed, lineThrough, Patch } from './patch.ts';

/** One eye and its brow. Lengths here are shares of the eye's width. */
export function photoEye(photo: ImageData, landmarks: Point[], side: 'left' | 'right') {
  const [lid, lowerLid, brow] = [
    lineThrough(landmarks, LINES[`${side}Lid`]),
    lineThrough(landmarks, LINES[`${side}LowerLid`]),
    lineThrough(landmarks, LINES[`${side}Brow`]),
  ];
  const corners = LINES[`${side}Lid`].map((index) => pointAt(landmarks, index)[0]);
  const [left, right] = [Math.min(...corners), Math.max(...corners)];
  const [middle, width] = [(left + right) / 2, right - left];
  const patch = new Patch(photo, {
    left: left - 0.5 * width,
    right: right + 0.5 * width,
    top: brow(middle) - 1.1 * width,
    bottom: Math.max(...corners.map(lowerLid)) + 0.35 * width,
  });
  const columns = patch.columns.map((x) => {
    const across = (2 * (x - middle)) / width;
    // The mesh draws an eye a little small, and a lid that starts too low drags white down with it.
    const margin = width * smooth(3 * (1.15 - Math.abs(across)));
    const top = lid(x) - 0.005 * margin;
    return {
      x,
      top,
      bottom: Math.max(top, lowerLid(x) + 0.02 * margin),
      brow: Math.min(brow(x), top - 0.25 * width),
      browShare: smooth(1.2 * (2 - Math.abs(across))),
      ballShare: clamp(1 - across ** 2),
    };
  });

  return (pose: Pose): Patch => {
    const shut = clamp(pose.blink + 0.2 * Math.max(0, pose.gazeY));
    const lift = 0.09 * width * (side === 'left' ? pose.browLeft : pose.browRight);
    for (const { x, top, bottom, brow, browShare, ballShare } of columns) {
      const floor = mix(bottom, top, 0.12 * shut);
      const edge = mix(top, floor, shut);
      const lashes = 0.07 * width;
      // The lashes ride down whole, and the skin above them stretches.
      patch.stretch(x, [
        [brow - lift * browShare, brow],
        [top - 2.6 * lashes + 0.1 * (edge - top), top - 2.6 * lashes],
        [edge - lashes, top - lashes],
        [edge, top],
        [floor, bottom],
      ]);
      const [aside, down] = [0.11 * width * ballShare * pose.gazeX, 0.03 * width * ballShare * pose.gazeY];
      patch.paint(x, [edge, floor], 1.5, (y) => {
        const shadow = 0.5 * smooth(4 * shut) * smooth(1 - (y - edge) / (2 * lashes));
        return dimmed(patch.colourAt(x - aside, y - down), 1 - shadow);
      });
      const line = 0.035 * width * shut * ballShare;
      patch.paint(x, [edge - line, edge + line / 2], lashes, () => dimmed(patch.colourAt(x, top), 0.5));
    }
    return patch;
  };
}
