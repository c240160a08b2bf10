import { isMouthOpen, LINES, type Point, spot } from '../../../src/protocol/landmarks.ts';
import { clamp, type Mouth, mix, type Pose, smooth } from '../pose.ts';
import { inside } from './inside.ts';
import { dimmed, lineThrough, Patch } from './patch.ts';

/** The lips, the jaw and what lies behind them. Lengths here are shares of the mouth's width. */
export function photoMouth(photo: ImageData, landmarks: Point[]) {
  const line = (name: keyof typeof LINES) => lineThrough(landmarks, LINES[name]);
  const [lipTop, gapTop, gapBottom] = [line('upperLipTop'), line('upperLipBottom'), line('lowerLipTop')];
  const [lipBottom, jaw] = [line('lowerLipBottom'), line('jaw')];
  const [[left, leftY], [right, rightY]] = [
    spot(landmarks, 'leftMouthCorner'),
    spot(landmarks, 'rightMouthCorner'),
  ];
  const [middle, width] = [(left + right) / 2, right - left];
  const [[leftCheek], [rightCheek]] = [spot(landmarks, 'leftCheek'), spot(landmarks, 'rightCheek')];
  const [[, nose], [, chin]] = [spot(landmarks, 'underNose'), spot(landmarks, 'chin')];
  const showsTeeth = isMouthOpen(landmarks);
  const patch = new Patch(photo, {
    left: leftCheek,
    right: rightCheek,
    top: Math.min(nose, leftY, rightY) - 0.4 * width,
    bottom: chin + 0.6 * width,
  });
  const lip = patch.colourAt(middle + 0.15 * width, mix(gapBottom(middle), lipBottom(middle), 0.4));
  const skin = patch.colourAt(middle, mix(lipBottom(middle), chin, 0.5));

  const columns = patch.columns.map((x) => {
    const across = (2 * (x - middle)) / width;
    const toCheek = (x - middle) / ((x < middle ? leftCheek : rightCheek) - middle);
    const top = gapTop(x);
    const bottom = Math.max(top, gapBottom(x));
    const upperLip = Math.max(0, top - lipTop(x));
    const lowerLip = Math.max(0, lipBottom(x) - bottom);
    const level = gapTop(middle) + (Math.max(-1, Math.min(1, across)) * (rightY - leftY)) / 2;
    const corner = width / 2 / Math.abs((x < middle ? leftCheek : rightCheek) - middle);
    return {
      ...{ x, across, top, bottom, upperLip, lowerLip },
      /** How far a smile has lifted the lips here. */
      curl: level - top,
      /** 1 on the lips, falling to 0 at the edge of the face. */
      nearLips: smooth((0.82 - toCheek) / Math.max(0.2, 0.82 - corner)),
      jawShare: clamp(1 - toCheek ** 2) ** 1.5,
      anchor: Math.min(mix(nose, patch.top, smooth(Math.abs(across) - 0.5)), top - upperLip - 0.1 * width),
      jaw: Math.max(jaw(x), bottom + lowerLip + 0.2 * width),
    };
  });

  function drawColumn(column: (typeof columns)[number], mouth: Mouth, speaking: number): void {
    const { x, across, top, bottom, upperLip, lowerLip, curl, nearLips, jawShare, anchor, jaw } = column;
    const { open, wide, round, press, tuck } = mouth;
    const parted = clamp(10 * open) * (1 - press);
    // Rounded lips stay sealed at the sides, and part in an oval.
    const reach = mix(0.86 + 0.1 * wide, mix(0.4, 0.66, open), round);
    const depth = clamp(1 - (across / reach) ** 2) ** mix(0.85, 0.55, clamp(round + 0.5 * open));
    const drop = 0.24 * width * open * (1 - press);

    // Any gap in the photo closes as speech takes over, and its smile is let down for rounded sounds.
    const ownGap =
      (bottom - top) * (1 - speaking * mix(1, 0.45, parted * clamp(1 - 1.5 * round) * (1 - 0.3 * tuck)));
    const seam =
      top +
      nearLips * curl * clamp(round + 0.25 * speaking + 0.3 * press) +
      0.35 * drop * jawShare * (1 - depth * (1 - 0.3 * round));
    const raised = width * parted * (0.008 + 0.028 * wide + 0.015 * open + 0.03 * round + 0.03 * tuck);
    const lowered =
      (1 - tuck) * ((0.85 + 0.15 * round) * drop + width * parted * (0.02 + 0.025 * wide)) +
      0.035 * width * tuck;
    const upper = seam - depth * raised * (showsTeeth ? 0.6 * round : 1);
    const lower = seam + ownGap + depth * lowered;
    const fullness = 1 + 0.25 * round - 0.3 * press - 0.1 * wide;

    patch.stretch(x, [
      [anchor, anchor],
      [upper - upperLip * fullness, top - upperLip],
      [upper, top],
      [lower, bottom],
      [lower + lowerLip * fullness * (1 - 0.4 * tuck), bottom + lowerLip],
      [jaw + jawShare * (0.8 * drop - 0.5 * speaking * (gapBottom(middle) - gapTop(middle))), jaw],
    ]);
    const softness = Math.max(1, 0.022 * width);
    if (showsTeeth && Math.abs(across) < 1) {
      // Lips that never met in the photo have no shadow between them.
      const half = 0.005 * width * speaking;
      patch.paint(x, [upper - half, upper + half], softness, () => dimmed(lip, 0.45));
    }
    if (lower - upper < 0.05) return;

    const teeth = showsTeeth
      ? {
          edge: ((bottom - top) / width) * (1 - 0.7 * round),
          colour: (y: number) => patch.colourAt(x, Math.min(bottom, top + Math.max(0, y) * width)),
        }
      : undefined;
    const skull = showsTeeth ? Math.max(top, upper) : top + 0.6 * curl;
    const gap = { across, depth, top: (upper - skull) / width, bottom: (lower - skull) / width };
    const colour = inside(mouth, gap, { skin, teeth });
    if (!showsTeeth || speaking > 0.02)
      patch.paint(x, [upper, lower], softness, (y) => colour((y - skull) / width));
  }

  function draw({ mouth, visemes }: Pose): Patch {
    const speaking = clamp(1.6 * Object.values(visemes).reduce((sum, share) => sum + share, 0));
    for (const column of columns) drawColumn(column, mouth, speaking);

    const scale = 1 + 0.05 * mouth.wide - 0.2 * mouth.round - 0.07 * mouth.open;
    const shifts = columns.map(({ across, nearLips }) => {
      const along = Math.max(-scale, Math.min(scale, across));
      return (width / 2) * along * (1 / scale - 1) * nearLips;
    });
    const [lipsFrom, lipsTo] = [
      Math.min(lipTop(middle), leftY, rightY),
      lipBottom(middle) + 0.2 * width * mouth.open,
    ];
    const above = Math.min(nose - 0.05 * width, lipsFrom - 0.15 * width);
    const below = lipsTo + 0.35 * width;
    patch.slide(
      shifts,
      (y) => smooth((y - above) / (lipsFrom - above)) * smooth((below - y) / (below - lipsTo)),
    );
    return patch;
  }

  return { draw, bottom: patch.bottom };
}
