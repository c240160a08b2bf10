import type { Viseme } from '../../src/protocol/audio.ts';
import type { Shape } from '../../src/protocol/shapes.ts';
import { closing, shareOf } from '../../src/video/drawing/timing.ts';
import { type Mouth, mix, mouthFrom, type VisemeMix } from './pose.ts';

/** What a shape leaves out is 0. `sil` is a pause within speech, so it smiles less than a face at rest. */
const TARGETS: Record<Viseme, Partial<Mouth>> = {
  sil: { smile: 0.25 },
  PP: { wide: 0.1, press: 1, smile: 0.15 },
  FF: { open: 0.1, wide: 0.3, tuck: 1, smile: 0.15 },
  TH: { open: 0.26, wide: 0.2, tongue: 1, smile: 0.15 },
  DD: { open: 0.3, wide: 0.45, tongue: 0.6, smile: 0.2 },
  kk: { open: 0.42, wide: 0.35, tongue: 0.1, smile: 0.15 },
  CH: { open: 0.14, wide: 0.45, round: 0.6, smile: 0.05 },
  SS: { open: 0.1, wide: 0.8, smile: 0.3 },
  nn: { open: 0.22, wide: 0.05, round: 0.1, tongue: 0.7, smile: 0.15 },
  RR: { open: 0.24, round: 0.55, tongue: 0.25, smile: 0.05 },
  aa: { open: 1, wide: 0.15, smile: 0.15 },
  E: { open: 0.52, wide: 0.7, smile: 0.3 },
  I: { open: 0.28, wide: 1, smile: 0.45 },
  O: { open: 0.7, round: 0.75 },
  U: { open: 0.26, round: 1 },
};

const VOWELS = new Set<Viseme>(['aa', 'E', 'I', 'O', 'U']);
/** Made with the tongue, these leave the lips to the sounds around them. */
const YIELDING = new Set<Viseme>(['DD', 'kk', 'nn']);
/** The eye notices at once if these fall short, however brief they are. */
const CLOSURES = new Set<Viseme>(['FF', 'PP']);

/** Seconds to each side over which a feature blends. Lips round and spread well ahead of the sound. */
const REACH: Mouth = {
  open: 0.05,
  wide: 0.08,
  round: 0.09,
  press: 0.03,
  tuck: 0.03,
  tongue: 0.04,
  smile: 0.14,
};
const VISEME_REACH = 0.06;
const CLOSING_SECONDS = 0.04;

function target({ viseme, loudness }: Shape, feature: keyof Mouth): number {
  const value = TARGETS[viseme][feature] ?? 0;
  return feature === 'open' && VOWELS.has(viseme) ? value * vowelStrength(loudness) : value;
}

const vowelStrength = (loudness: number) => mix(0.6, 0.85, loudness);

/** The mouth at time 0 among these shapes, each pulling on its neighbours as in real speech. */
export function articulate(shapes: Shape[]): Mouth {
  return mouthFrom((feature) => {
    let sum = 0;
    let weights = 0;
    let covered = 0;
    for (const shape of shapes) {
      const share = shareOf(shape, REACH[feature]);
      const weight = YIELDING.has(shape.viseme) && feature !== 'tongue' ? share * 0.4 : share;
      sum += weight * target(shape, feature);
      weights += weight;
      covered += share;
    }
    const silence = Math.max(0, 1 - covered);
    let value = (sum + silence * (TARGETS.sil[feature] ?? 0)) / (weights + silence);

    if (feature === 'wide' || feature === 'round' || feature === 'smile') return value;
    for (const shape of shapes.filter(({ viseme }) => CLOSURES.has(viseme))) {
      value = mix(value, target(shape, feature), closing(shape, CLOSING_SECONDS));
    }
    return value;
  });
}

/** The visemes at time 0 among these shapes. */
export function blendVisemes(shapes: Shape[]): VisemeMix {
  let blend: VisemeMix = {};
  for (const shape of shapes) {
    const strength = VOWELS.has(shape.viseme) ? vowelStrength(shape.loudness) : 1;
    blend[shape.viseme] = (blend[shape.viseme] ?? 0) + strength * shareOf(shape, VISEME_REACH);
  }
  for (const shape of shapes.filter(({ viseme }) => CLOSURES.has(viseme))) {
    blend = faded(blend, 1 - closing(shape, CLOSING_SECONDS));
    blend[shape.viseme] = (blend[shape.viseme] ?? 0) + closing(shape, CLOSING_SECONDS);
  }
  return blend;
}

export function faded(blend: VisemeMix, kept: number): VisemeMix {
  return Object.fromEntries(Object.entries(blend).map(([viseme, weight]) => [viseme, weight * kept]));
}

/** How loud the voice is at time 0. */
export function loudnessNow(shapes: Shape[]): number {
  return shapes.find(({ start, end }) => start <= 0 && end > 0)?.loudness ?? 0;
}
