import { clamp, type Mouth, mix } from './pose.ts';
import { type Build, type Parts, svg } from './svg-parts.ts';

/** How far the chin drops when the mouth is fully open. */
export const JAW_DROP = 30;
/** Where the art has the edge of the upper teeth, and the top of the lower. */
const TEETH_AT_REST = 10;

/** The mouth's parts, measured from the middle of the closed lips, with y down. */
export function mouthParts(mouth: Mouth, build: Build): Parts {
  const { open, wide, round, press, tuck, tongue, smile } = mouth;
  const parted = clamp(10 * open) * (1 - press);
  const outer = build.mouthHalfWidth * (1 + 0.14 * wide - 0.38 * round + 0.14 * smile - 0.1 * open);
  const inner = outer * (1 - 0.05 * parted - 0.34 * round);
  const seam = 2 + 4 * smile;
  const top = seam - parted * (3 + 4 * wide + 4 * round + 7 * smile + 5 * open + 2 * tuck);
  const bottom = seam + parted * (1 - tuck) * (3 + 4 * wide + 2 * round + 36 * open) + 3 * tuck;
  const corner = mix(2 - 11 * smile + 10 * open, (top + bottom) / 2, round);
  const fullness = clamp(round + 0.6 * open);
  const upperLip = build.upperLip * (1 - 0.5 * press - 0.2 * wide + 0.1 * round - 0.15 * open);
  const lowerLip = build.lowerLip * (1 - 0.5 * press - 0.15 * wide - 0.4 * tuck - 0.15 * open);
  const peak = top - upperLip - 3 * smile * (1 - parted);

  /** From the corner at -x, through (0, y), to the corner at x. A negative x runs right to left. */
  const arc = (x: number, y: number, full = fullness) => {
    const [side, middle, height] = [x * (0.7 + 0.3 * full), x * (0.42 + 0.12 * full), mix(corner, y, 0.6)];
    return svg`C${-side} ${height} ${-middle} ${y} 0 ${y}C${middle} ${y} ${side} ${height} ${x} ${corner}`;
  };
  /** From corner to corner along one edge of the opening. */
  const edge = (y: number) => svg`M${-outer} ${corner}H${-inner}${arc(inner, y)}H${outer}`;
  const [shoulder, rise] = [outer * (0.7 + 0.28 * fullness), mix(corner, peak, 0.55)];
  const cupidsBow =
    svg`C${shoulder} ${rise} ${0.45 * outer} ${peak} ${0.22 * outer} ${peak}` +
    svg`Q${0.1 * outer} ${peak} 0 ${peak + 2.5}Q${-0.1 * outer} ${peak} ${-0.22 * outer} ${peak}` +
    svg`C${-0.45 * outer} ${peak} ${-shoulder} ${rise} ${-outer} ${corner}`;
  const openingTop = svg`M${-inner} ${corner}${arc(inner, top)}`;

  const pucker = Math.max(0, round - 0.6);
  const upperTeeth = 6 + 5 * smile + 3 * tuck - 40 * pucker;
  const lowerTeeth = 6 + 5 * smile + 64 * Math.max(0, open - 0.14) + 30 * tuck + 12 * tongue + 50 * pucker;
  const tongueRaised = clamp(tongue / 0.6);
  const tongueTip = upperTeeth + 19 * clamp((tongue - 0.7) / 0.3);

  return {
    opening: { d: `${openingTop}${arc(-inner, bottom)}Z` },
    'opening-top': { d: openingTop },
    'opening-bottom': { d: svg`M${-inner} ${corner}${arc(inner, bottom)}` },
    'lip-upper': { d: `${edge(top)}${cupidsBow}Z` },
    'lip-lower': { d: `${edge(bottom)}${arc(-outer, bottom + lowerLip, 0.15 + 0.85 * fullness)}Z` },
    'lip-line': {
      d: edge(top),
      'stroke-width': 1.9 + press,
      'stroke-opacity': percent(0.75 - 0.35 * parted - 0.2 * round),
    },
    'teeth-upper': { transform: svg`translate(0 ${upperTeeth - TEETH_AT_REST})` },
    'teeth-lower': { transform: svg`translate(0 ${lowerTeeth - TEETH_AT_REST})` },
    tongue: { rx: mix(32, 23, tongueRaised), cy: 18 + mix(bottom - 14 * open, 6, tongueRaised) },
    'tongue-tip': {
      visibility: tongue > 0.7 && parted > 0.9 ? 'visible' : 'hidden',
      d: svg`M-21 ${upperTeeth}C-21 ${tongueTip} 21 ${tongueTip} 21 ${upperTeeth}Z`,
    },

    // Light and shade follow the lips.
    gleam: { cy: bottom + 0.45 * lowerLip, rx: 0.5 * outer, ry: 0.3 * lowerLip },
    glint: { cy: bottom + 0.4 * lowerLip, rx: 0.2 * outer, ry: 0.12 * lowerLip },
    'under-lip': { cy: bottom + lowerLip + 6, rx: 0.66 * outer },
    philtrum: { cy: peak - 9 },
    'lip-rim': {
      d: svg`M${-0.55 * outer} ${peak + 2.5}Q${-0.25 * outer} ${peak - 4} 0 ${peak}Q${0.25 * outer} ${peak - 4} ${0.55 * outer} ${peak + 2.5}`,
    },
    corner: { cx: outer + 2, cy: corner - 1, 'fill-opacity': percent(0.7 - 0.5 * round) },
    dimple: {
      transform: svg`translate(${outer} ${corner})`,
      'fill-opacity': percent(0.45 * clamp(smile + 0.6 * press)),
    },
    'smile-line': { 'fill-opacity': percent(0.036 * Math.round(10 * smile)) },
    jaw: { transform: svg`translate(0 ${JAW_DROP * open})` },
  };
}

const percent = (share: number) => `${Math.round(50 * share) * 2}%`;
