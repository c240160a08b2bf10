/** Attributes for the elements of a drawing, by their `data-part`. */
export type Parts = Record<string, Record<string, string | number>>;

/** To a tenth of a unit, so that a change too small to see causes no repaint. */
export const rounded = (value: string | number) =>
  typeof value === 'number' ? String(Math.round(value * 10) / 10) : value;

/** A template for path data and transforms, with its numbers rounded. */
export function svg(text: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw(text, ...values.map(rounded));
}

/** What sets one presenter's features apart from another's, in the drawing's units. */
export interface Build {
  mouthHalfWidth: number;
  upperLip: number;
  lowerLip: number;
  eyeHeight: number;
  longLashes: boolean;
}
