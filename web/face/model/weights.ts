import type { Viseme } from '../../../src/protocol/audio.ts';
import type { Convention } from '../../../src/protocol/shape-names.ts';
import type { Pose } from '../pose.ts';

/** How much of each of a model's shapes to show, by `shapeKey` or by the name of a VRM expression. */
export type Weights = Record<string, number>;

const VALID: Record<Viseme, Weights> = {
  sil: {},
  PP: { mpbup: 0.8, mpbdown: 0.8, mpb: 0.8 },
  FF: { fv: 1 },
  TH: { tdi: 0.7, outmiddletg: 0.35 },
  DD: { tdi: 0.8 },
  kk: { kg: 0.8 },
  CH: { shch: 0.9 },
  SS: { s: 0.9 },
  nn: { tdi: 0.6, uptg: 0.4 },
  RR: { uhoo: 0.5, shch: 0.3 },
  aa: { aeaa: 0.75 },
  E: { axe: 1 },
  I: { tdi: 0.8, s: 0.3 },
  O: { aoa: 0.7, uwu: 0.55 },
  U: { uwu: 1.1 },
};

/** VRM has only vowels, so each consonant borrows a little of the nearest. */
const VRM: Record<Viseme, Weights> = {
  sil: {},
  PP: {},
  FF: { ih: 0.2 },
  TH: { ih: 0.3, aa: 0.1 },
  DD: { ih: 0.4, aa: 0.1 },
  kk: { ih: 0.3, aa: 0.2 },
  CH: { ih: 0.35, ou: 0.35 },
  SS: { ih: 0.5 },
  nn: { ih: 0.2, aa: 0.1 },
  RR: { ou: 0.5 },
  aa: { aa: 1 },
  E: { ee: 1 },
  I: { ih: 1 },
  O: { oh: 1 },
  U: { ou: 1 },
};

export function weightsOf(convention: Convention | 'vrm', pose: Pose): Weights {
  switch (convention) {
    case 'oculus':
      return { ...arkitFace(pose), ...spoken(pose, (viseme) => ({ [`viseme${viseme.toLowerCase()}`]: 1 })) };
    case 'arkit':
      return { ...arkitFace(pose), ...arkitMouth(pose) };
    case 'valid':
      return { ...validFace(pose), ...spoken(pose, (viseme) => VALID[viseme]) };
    case 'vrm':
      return { blink: pose.blink, ...spoken(pose, (viseme) => VRM[viseme]) };
  }
}

function spoken({ visemes }: Pose, shapesOf: (viseme: Viseme) => Weights): Weights {
  const weights: Weights = {};
  for (const [viseme, share] of Object.entries(visemes)) {
    for (const [shape, weight] of Object.entries(shapesOf(viseme as Viseme))) {
      weights[shape] = (weights[shape] ?? 0) + share * weight;
    }
  }
  return weights;
}

const both = (shape: string, weight: number) => ({ [`${shape}left`]: weight, [`${shape}right`]: weight });

/** The lids follow the eyes down. */
const lids = ({ blink, gazeY }: Pose) => Math.max(blink, 0.05 + 0.2 * gazeY);

// A model's left is its own, which is the viewer's right.
function arkitFace(pose: Pose): Weights {
  return {
    ...both('eyeblink', lids(pose)),
    ...both('eyesquint', 0.25 * pose.squint * (1 - pose.blink)),
    ...both('mouthsmile', 0.7 * pose.mouth.smile),
    browinnerup: 0.12 + 0.2 * (pose.browLeft + pose.browRight),
    browouterupleft: 0.1 + 0.5 * pose.browRight,
    browouterupright: 0.1 + 0.5 * pose.browLeft,
  };
}

function arkitMouth({ mouth: { open, wide, round, press, tuck, tongue } }: Pose): Weights {
  return {
    jawopen: 0.5 * open,
    mouthfunnel: round * (0.25 + 0.5 * open),
    mouthpucker: 0.75 * round * (1 - 0.6 * open),
    mouthrolllower: 0.6 * tuck + 0.25 * press,
    mouthrollupper: 0.25 * press,
    tongueout: Math.max(0, tongue - 0.75),
    ...both('mouthpress', 0.4 * press),
    ...both('mouthstretch', 0.25 * wide),
    ...both('mouthlowerdown', 0.3 * wide * (1 - tuck) * (1 - press)),
    ...both('mouthupperup', 0.2 * tuck + 0.15 * wide * (1 - press)),
  };
}

/** For a model whose eyes have no bones. */
export function arkitGaze({ gazeX, gazeY }: Pose): Weights {
  const part = (value: number) => 0.5 * Math.max(0, value);
  return {
    ...both('eyelookdown', part(gazeY)),
    ...both('eyelookup', part(-gazeY)),
    eyelookoutleft: part(gazeX),
    eyelookinright: part(gazeX),
    eyelookinleft: part(-gazeX),
    eyelookoutright: part(-gazeX),
  };
}

function validFace(pose: Pose): Weights {
  const side = (letter: string, brow: number) => ({
    [`${letter}eyeclose`]: lids(pose),
    [`${letter}smileclose`]: 0.6 * pose.mouth.smile,
    [`${letter}browup`]: 0.1 + 0.4 * brow,
    [`${letter}${letter}browup`]: 0.1 + 0.4 * brow,
  });
  return { ...side('l', pose.browRight), ...side('r', pose.browLeft) };
}
