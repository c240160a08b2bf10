import { clamp, type Mouth, mix, smooth } from '../pose.ts';
import { type Colour, dimmed, mixColours } from './patch.ts';

// Lengths here are shares of the mouth's width, with y down from where the lips meet in the photo.

/** One column of the gap between the lips. */
export interface Gap {
  /** From -1 to 1, between the corners of the mouth. */
  across: number;
  /** From 0 at the ends of the gap to 1 in its middle. */
  depth: number;
  top: number;
  bottom: number;
}

export interface Palette {
  skin: Colour;
  /** The photo's own upper teeth in this column, and where they end, if it shows them. */
  teeth?: { edge: number; colour(y: number): Colour };
}

/** Where one upper tooth meets the next, from the middle outwards. */
const TOOTH_GAPS = [0, 0.32, 0.55, 0.73, 0.87];

/**
 * The colours down one column of an open mouth. It is dim, soft and lit like the face around it,
 * since bright, sharp teeth are what gives a drawn mouth away.
 */
export function inside(mouth: Mouth, gap: Gap, { skin, teeth }: Palette): (y: number) => Colour {
  const { across, depth, top, bottom } = gap;
  const exposure = 0.55 + (0.45 * skin[0]) / 220;
  // A black-and-white photo keeps a grey mouth.
  const saturation = clamp((Math.max(...skin) - Math.min(...skin)) / 25);
  const tinted = (colour: Colour) =>
    dimmed(mixColours([colour[1], colour[1], colour[1]], colour, saturation), exposure);
  const throat = tinted([42, 14, 14]);
  const tongue = tinted(mixColours([118, 48, 46], [170, 82, 78], mouth.tongue));
  const ivory = mixColours(tinted([236, 220, 198]), skin, 0.22);

  const crevice = Math.max(...TOOTH_GAPS.map((at) => smooth(1 - Math.abs(Math.abs(across) - at) / 0.045)));
  // The row of teeth curves away into the cheeks, and pouting lips shade it.
  const unshaded = 1 - smooth(0.85 * mouth.round);
  const light = smooth(1.35 * (1 - Math.abs(across))) * mix(0.55, 1, depth) * unshaded;
  const upperEdge = teeth?.edge ?? 0.062 - 0.045 * across ** 2 - 0.004 * crevice - 0.02 * mouth.round;
  const lowerEdge = Math.max(upperEdge + 0.012, bottom - depth * (0.06 * mouth.wide + 0.012));
  const tongueTop = mix(bottom - 0.45 * (bottom - top), upperEdge, mouth.tongue) + 0.12 * across ** 2;

  return (y) => {
    const past = (edge: number, softness: number) => smooth(0.5 + (y - edge) / softness);
    let colour = mixColours(throat, tongue, depth * past(tongueTop, 0.11));
    colour = mixColours(colour, ivory, 0.55 * light * past(lowerEdge, 0.02) * (1 - mouth.tongue));
    const underLip = mix(0.45, 1, clamp((y - top) / 0.05));
    const tooth = teeth?.colour(y) ?? mixColours(tongue, ivory, underLip * (1 - 0.2 * crevice));
    const lit = teeth ? unshaded : light;
    return mixColours(colour, tooth, lit * (1 - past(upperEdge, 0.018)));
  };
}
