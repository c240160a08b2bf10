// The importer and the page both read a model's shapes through this file, so that they cannot disagree.

/** The conventions for naming mouth shapes, best first, each with its shape for an open mouth. */
const OPEN_MOUTH = { oculus: 'visemeaa', valid: 'aeaa', arkit: 'jawopen' } as const;

export type Convention = keyof typeof OPEN_MOUTH;

/** Oculus's own names for three vowels, and the ones that most exporters use. */
const VOWELS: Record<string, string> = { visemeih: 'visemei', visemeoh: 'visemeo', visemeou: 'visemeu' };

/** One spelling for what exporters write as `blendShape1.eyeBlink_L`, `EyeBlinkLeft` and so on. */
export function shapeKey(name: string): string {
  const key = name
    .toLowerCase()
    .replace(/[._]l$/, 'left')
    .replace(/[._]r$/, 'right')
    .replace(/^.*\./, '')
    // VALID calls a shape `FV_h` on the face and `t_FV_h` on the teeth.
    .replace(/^(?:t_)?(.*)_h$/, '$1')
    .replace(/[^a-z0-9]/g, '');
  return Object.hasOwn(VOWELS, key) ? (VOWELS[key] as string) : key;
}

export function conventionOf(names: string[]): Convention | undefined {
  const keys = new Set(names.map(shapeKey));
  return (Object.keys(OPEN_MOUTH) as Convention[]).find((convention) => keys.has(OPEN_MOUTH[convention]));
}
