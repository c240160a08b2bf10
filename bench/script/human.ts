import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { toSamples } from '../../src/protocol/audio.ts';
import { readWav } from '../../src/speech/wav.ts';
import type { Recording } from './recording.ts';

/** PocketSphinx's test data (Carnegie Mellon University, BSD licence), some of it read for LibriVox. */
export const HUMAN_SPEECH = process.env.BENCH_SPEECH ?? '/usr/share/pocketsphinx/test/data';

const AUSTEN = 'librivox/sense_and_sensibility_01_austen_64kb';

/** The word boundaries are model-labelled, by PocketSphinx's forced alignment. The last end is moved before a click. */
const CLIPS: [file: string, text: string, boundaries: number[]][] = [
  ['goforward.raw', 'Go forward ten meters.', [460, 640, 1170, 1530, 2120]],
  [
    `${AUSTEN}-0880.wav`,
    'He was not an ill disposed young man.',
    [210, 330, 560, 1150, 1300, 1480, 2120, 2330, 2800],
  ],
  ['cards/001.wav', 'Ten of clubs.', [0, 330, 450, 960]],
  ['something.raw', 'Go somewhere and do something.', [430, 630, 1170, 1350, 1530, 2120]],
  [
    `${AUSTEN}-0930.wav`,
    'He might even have been made amiable himself.',
    [200, 390, 640, 930, 1070, 1320, 1680, 2270, 2860],
  ],
  ['cards/002.wav', 'Four queen of clubs.', [0, 700, 1040, 1200, 1740]],
  [
    `${AUSTEN}-0890.wav`,
    'Unless to be rather cold hearted and rather selfish is to be ill disposed.',
    [250, 590, 700, 860, 1220, 1740, 2210, 2410, 2780, 3600, 3880, 3980, 4160, 4370, 5090],
  ],
  ['cards/003.wav', 'Seven of clubs.', [60, 560, 690, 1410]],
];

export function humanRecordings(): Recording[] {
  if (!existsSync(HUMAN_SPEECH)) {
    throw new Error(
      `There is no speech in ${HUMAN_SPEECH}. Install pocketsphinx-testdata, or set BENCH_SPEECH to PocketSphinx's test/data folder.`,
    );
  }
  return CLIPS.map(([file, text, boundaries]) => {
    const bytes = readFileSync(join(HUMAN_SPEECH, file));
    const samples = file.endsWith('.raw') ? toSamples(bytes) : readWav(bytes);
    return { source: 'human', text, boundaries, samples };
  });
}
