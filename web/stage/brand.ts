import type { Colours } from '../../src/protocol/faces.ts';

type Rgb = number[];

const WHITE = [255, 255, 255];
const BLACK = [0, 0, 0];
/** In each scheme, the background on which the accent is hardest to read. */
const SUNKEN = { light: [0xef, 0xea, 0xe1], dark: [0x27, 0x30, 0x2e] };
const CONTRAST = 4.8;

/** The page's variables for an agent's colours. The accent is also text, so it is shaded until it can be read. */
export function brandStyle({ accent, stage }: Colours = {}): Record<string, string> {
  const style: Record<string, string> = {};
  if (accent) {
    const light = readable(parse(accent), SUNKEN.light, BLACK);
    const dark = readable(parse(accent), SUNKEN.dark, WHITE);
    style['--accent'] = style['accent-color'] = `light-dark(rgb(${light}), rgb(${dark}))`;
    style['--tint'] = 'color-mix(in srgb, var(--accent) 13%, var(--surface))';
  }
  if (stage) {
    style['--stage'] = `light-dark(${stage}, color-mix(in srgb, ${stage} 16%, #121716))`;
    for (const [index, arch] of ['outer', 'middle', 'inner'].entries()) {
      const light = `color-mix(in srgb, #fff ${20 * (index + 1)}%, ${stage})`;
      const dark = `color-mix(in srgb, ${stage} ${22 + 11 * index}%, #121716)`;
      style[`--arch-${arch}`] = `light-dark(${light}, ${dark})`;
    }
  }
  return style;
}

function parse(hex: string): Rgb {
  return [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
}

function readable(colour: Rgb, background: Rgb, towards: Rgb): Rgb {
  for (let share = 0; share < 1; share += 0.02) {
    const shade = colour.map((value, index) => Math.round(value + share * ((towards[index] ?? 0) - value)));
    const ratio = (luminance(shade) + 0.05) / (luminance(background) + 0.05);
    if (Math.max(ratio, 1 / ratio) >= CONTRAST) return shade;
  }
  return towards;
}

/** As WCAG defines it. */
function luminance(colour: Rgb): number {
  const [red = 0, green = 0, blue = 0] = colour.map((value) =>
    value <= 10 ? value / 255 / 12.92 : ((value / 255 + 0.055) / 1.055) ** 2.4,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
