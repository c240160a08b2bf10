import { expect, it, onTestFinished } from 'vitest';
import { collect } from '../../src/base/flow.ts';
import { loadVoice } from '../../src/providers/speech/index.ts';
import { testAssets } from '../support/assets.ts';
import { eventually } from '../support/eventually.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { cuesOf, never } from './audio.ts';
import { type Conduct, KEY, MS_A_CHARACTER, service } from './services.ts';

/** The middle of a character's sound. */
const during = (character: number) => (character + 0.5) * MS_A_CHARACTER * 24;

async function open(conduct: Conduct = {}, settings = {}) {
  const { choice, ...mock } = await service('elevenlabs', conduct);
  const clock = new FakeClock();
  const voice = await loadVoice({ ...choice, ...settings }, testAssets(), clock);
  onTestFinished(() => voice.close());
  await eventually(() => expect(mock.callers).toHaveLength(1));
  const asked = () => eventually(() => expect(mock.callers[0]!.received).toHaveLength(3));
  const speak = async (text: string, signal = never) => cuesOf(await collect(voice.speak(text, signal)));
  return { ...mock, clock, voice, asked, speak };
}

it('moves the mouth and the caption by the timings', async () => {
  const { shapeAt, voicedAt } = await (await open()).speak('Mama, so very famous');
  expect([0, 1, 4, 6, 7, 9, 16].map((at) => shapeAt(during(at))).join(' ')).toBe('PP aa sil SS O FF PP');
  expect([3, 5, 7, 8, 13, 20].map((at) => voicedAt(during(at)))).toEqual([undefined, 5, 5, 8, 13, 20]);
});

it('keeps one connection warm, and leaves nothing behind', async () => {
  const { speak, callers, clock, voice } = await open({}, { voice: 'a/voice' });
  await speak('One.');
  await clock.advance(15_000);
  await speak('Two.');
  expect(callers).toHaveLength(1);
  expect(callers[0]!.url.pathname).toContain('/a%2Fvoice/');
  expect(callers[0]!.received).toContainEqual({ text: '' });
  await voice.close();
  await eventually(() => expect(callers[0]!.socket.readyState).toBe(callers[0]!.socket.CLOSED));
  expect(clock.pending).toBe(0);
});

it('counts interrupted phrases against the limit of contexts', async () => {
  const { speak, callers, asked } = await open({ silent: true });
  for (let i = 0; i < 6; i++) {
    const control = new AbortController();
    const speaking = speak('Never mind.', control.signal);
    if (i === 0) await asked();
    control.abort('interrupted');
    await expect(speaking).rejects.toBe('interrupted');
  }
  await eventually(() => expect(callers).toHaveLength(2));
});

it('asks again after a drop, unless the phrase has begun to sound', async () => {
  const conduct = { silent: true };
  const { speak, callers } = await open(conduct);
  const [begun, waiting] = [speak('Begun.'), speak('Waiting.')];
  await eventually(() => expect(callers[0]!.received).toHaveLength(6));
  conduct.silent = false;
  callers[0]!.send({ contextId: callers[0]!.received[0].context_id, audio: 'AAAAAAAA' });
  callers[0]!.socket.close(1011);
  await expect(begun).rejects.toMatchObject({ code: 'unreachable' });
  expect((await waiting).words.at(-1)!.end).toBe(8);
});

it('explains a key that is refused after the handshake', async () => {
  const { speak, callers, asked } = await open({ silent: true });
  const speaking = speak('Hello.');
  await asked();
  callers[0]!.send({ error: 'invalid_api_key', message: `Invalid API key: ${KEY}`, code: 1008 });
  await expect(speaking).rejects.toMatchObject({
    message: expect.stringContaining('Invalid API key: [key]'),
    remedy: expect.stringContaining('ELEVENLABS_API_KEY'),
  });
});

it('says a German price in words, while the caption keeps the digits', async () => {
  const { speak, requests, callers } = await open({}, { language: 'de-DE' });
  const { voicedAt } = await speak('Nur 1.204,30 € heute.');
  const said = 'Nur eintausendzweihundertvier Euro und dreißig Cent heute.';
  expect(requests).toEqual([{ input: said }]);
  expect(callers[0]!.url.searchParams.get('language_code')).toBe('de');
  const places = [said.indexOf('und dreißig'), said.indexOf('heute'), said.length];
  expect(places.map((at) => voicedAt(during(at)))).toEqual([4, 14, 21]);
});

it('refuses at once a model that its socket does not serve', async () => {
  await expect(open({}, { model: 'eleven_v3' })).rejects.toMatchObject({ code: 'usage' });
});
