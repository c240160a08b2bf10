import { expect, it } from 'vitest';
import { PRESENTERS } from '../../src/protocol/presenters.ts';
import { betterVoice } from '../../src/providers/speech/kokoro/upgrade.ts';
import { workspace } from '../config/support.ts';

it('gives each presenter a Kokoro voice only on a machine with room to spare', () => {
  const on = (cores: number, bytes: number) =>
    Object.values(PRESENTERS).map(({ voice }) => betterVoice(voice, { cores, bytes }) ?? voice);
  expect(on(8, 16e9)).toEqual(['heart', 'michael', 'bella']);
  for (const kept of [on(2, 64e9), on(7, 64e9), on(16, 4e9)])
    expect(kept).toEqual(['kristin', 'john', 'ljspeech']);
});

it('leaves a chosen voice alone', async () => {
  const { load } = workspace();
  expect((await load({})).voice).toMatchObject({ voice: 'kristin', isDefault: true });
  expect((await load({ voice: 'kristin' })).voice).toEqual({ provider: 'embedded', voice: 'kristin' });
});
