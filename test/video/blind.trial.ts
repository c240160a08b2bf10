import { join } from 'node:path';
import { expect, it } from 'vitest';
import { footageFiles } from './footage.ts';
import { shareRight } from './stills.ts';

it('is told from real stills no more than 65% of the time, by the judge who wrote blind/verdicts.txt', () => {
  const [verdicts] = footageFiles(/^verdicts\.txt$/, 'blind');
  if (!verdicts)
    throw new Error('Show blind/stills to a judge, and save lines such as "07 made" in blind/verdicts.txt.');
  const share = shareRight(join(verdicts, '..'));
  console.log(`The judge was right ${Math.round(100 * share)}% of the time.`);
  expect(share).toBeLessThanOrEqual(0.65);
});
