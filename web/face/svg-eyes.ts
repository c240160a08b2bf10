import { clamp, mix, type Pose } from './pose.ts';
import { type Build, type Parts, svg } from './svg-parts.ts';

const BROW_LIFT = 10;

/** The parts of the right eye and brow. The left ones are the same, mirrored by the art. */
export function eyeParts(pose: Pose, { eyeHeight, longLashes }: Build): Parts {
  const cheek = 7 * pose.squint;
  const shut = clamp(pose.blink + 0.15 * Math.max(0, pose.gazeY));
  // The heights of the upper lid's two handles.
  const inner = mix(363 - 22 * eyeHeight, 370 - cheek, shut);
  const outer = mix(357 - 24 * eyeHeight, 373 - cheek, shut);
  const upperLid = svg`M34 364C42 ${inner} 80 ${outer} 100 358`;
  const fold = 5 * shut;

  const lashRoots = svg`C80 ${outer + 1} 43 ${inner + 1} 33 365Z`;
  /** One lash, a share of the way along the lid. It points up when the eye is open and down when shut. */
  const flick = (along: number) => {
    const [x, y] = [bezier(34, 42, 80, 100, along), bezier(364, inner, outer, 358, along)];
    const lift = 1 - 2 * shut;
    return svg`M${x - 4} ${y - 2}Q${x + 3} ${y - 3 * lift} ${x + 8.5} ${y - 7 * lift}Q${x + 6} ${y - 1} ${x + 1} ${y}Z`;
  };
  const lashes = longLashes
    ? svg`M33 365C40 ${inner - 3} 76 ${outer - 7} 98 352Q104 ${353 + 3 * shut} 109 ${349.5 + 9 * shut}Q107 359 99 360.5${lashRoots}${flick(0.8)}${flick(0.9)}`
    : svg`M33 365C40 ${inner - 3} 80 ${outer - 6} 104 359L99 360${lashRoots}`;

  const iris = (side: number) => ({
    transform: svg`translate(${65 + 11 * side * pose.gazeX} ${353.5 + 6 * pose.gazeY}) scale(${side} 1)`,
  });
  const brow = (side: number, lift: number) => ({
    transform: svg`scale(${side} 1) translate(0 ${4 - BROW_LIFT * lift})`,
  });

  return {
    eye: { d: svg`${upperLid}C86 ${374 - cheek} 54 ${372 - cheek} 34 364Z` },
    'lid-shadow': { d: upperLid },
    lid: { d: svg`${upperLid}L104 353C84 ${322 + fold} 40 ${331 + fold} 32 361Z` },
    'lid-light': { cy: mix(340, 354, shut), ry: mix(4, 11, shut) },
    crease: { transform: svg`translate(0 ${0.7 * fold})`, 'fill-opacity': 0.6 - 0.3 * shut },
    // The art has the lower lid at the squint of a face at rest.
    'lower-lid': { transform: svg`translate(0 ${2.7 - 0.7 * cheek})` },
    lashes: { d: lashes },
    'iris-l': iris(-1),
    'iris-r': iris(1),
    'brow-l': brow(-1, pose.browLeft),
    'brow-r': brow(1, pose.browRight),
  };
}

function bezier(a: number, b: number, c: number, d: number, t: number): number {
  return (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t ** 2 * c + t ** 3 * d;
}
