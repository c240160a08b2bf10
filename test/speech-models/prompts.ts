// Asterisk's telephone prompts, spoken by Allison Smith (CC BY-SA 3.0), from Debian's packages.
import { existsSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { readWav } from '../../src/speech/wav.ts';

const SOUNDS = '/usr/share/asterisk/sounds/en';
const TEXTS = '/usr/share/doc/asterisk-core-sounds-en/core-sounds-en.txt.gz';

function read(path: string): Buffer {
  if (existsSync(path)) return readFileSync(path);
  throw new Error('Install the recordings: sudo apt-get install asterisk-core-sounds-en{,-wav}');
}

export const prompt = (name: string) => readWav(read(`${SOUNDS}/${name}.wav`));

/** The prompts of up to 14 words whose text is only words. */
export function plainPrompts(): { name: string; text: string }[] {
  return [...String(gunzipSync(read(TEXTS))).matchAll(/^([\w-]+): ([A-Za-z ,.'?!]+)$/gm)]
    .map(([, name, text]) => ({ name: name!, text: text! }))
    .filter(({ name, text }) => existsSync(`${SOUNDS}/${name}.wav`) && text.split(/ +/).length <= 14);
}
