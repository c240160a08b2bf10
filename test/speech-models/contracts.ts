import { expect, it, vi } from 'vitest';
import { explain } from '../../src/base/errors.ts';
import { collect } from '../../src/base/flow.ts';
import type { Recognizer } from '../../src/hearing/types.ts';
import type { Voice } from '../../src/speech/voice.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { cuesOf, never, silence } from './audio.ts';
import { type Conduct, HEARD, KEY } from './services.ts';

const INTERRUPTED = new Error('interrupted');
const ascending = (numbers: number[]) => numbers.toSorted((a, b) => a - b);

export function recognizerContract(open: () => Promise<Recognizer>, speech: () => Int16Array): void {
  it('gives the words of each clip, several at once', async () => {
    const recognizer = await open();
    const clips = [speech(), silence(1), new Int16Array(), speech()];
    const texts = await Promise.all(clips.map((clip) => recognizer.transcribe(clip, never)));
    const words = expect.stringMatching(new RegExp(HEARD.slice(8, -1), 'i'));
    expect(texts).toEqual([words, '', '', words]);
  });

  it('throws the reason of an abort, before or during, and works afterwards', async () => {
    const recognizer = await open();
    await expect(recognizer.transcribe(speech(), AbortSignal.abort(INTERRUPTED))).rejects.toBe(INTERRUPTED);
    const control = new AbortController();
    const hearing = recognizer.transcribe(speech(), control.signal);
    control.abort(INTERRUPTED);
    await expect(hearing).rejects.toBe(INTERRUPTED);
    expect(await recognizer.transcribe(speech(), never)).not.toBe('');
  });
}

export function voiceContract(open: () => Promise<Voice>): void {
  it.each(['Yes.', '“Mum’s café” is $7.25. Come by!'])(
    'has cues in order and in range for %s',
    async (text) => {
      const chunks = await collect((await open()).speak(text, never));
      for (const { samples, sampleRate, visemes, words } of chunks) {
        expect(sampleRate).toBe(chunks[0]!.sampleRate);
        expect(samples.length).toBeGreaterThan(0);
        const strays = [...visemes, ...words].filter(
          ({ at }) => !Number.isInteger(at) || at < 0 || at > samples.length,
        );
        expect(strays).toEqual([]);
      }
      const { visemes, words } = cuesOf(chunks);
      for (const series of [
        visemes.map(({ at }) => at),
        words.map(({ at }) => at),
        words.map(({ end }) => end),
      ]) {
        expect(series).toEqual(ascending(series));
      }
      expect(new Set(visemes.map(({ viseme }) => viseme)).size).toBeGreaterThan(2);
      expect(visemes.at(-1)!.viseme).toBe('sil');
      expect(words.at(-1)!.end).toBe(text.length);
    },
  );

  it('throws the reason of an abort, before or during, and keeps phrases apart afterwards', async () => {
    const voice = await open();
    await expect(collect(voice.speak('No.', AbortSignal.abort(INTERRUPTED)))).rejects.toBe(INTERRUPTED);
    const control = new AbortController();
    const speaking = async () => {
      for await (const _ of voice.speak('One. And then another.', control.signal)) control.abort(INTERRUPTED);
    };
    await expect(speaking()).rejects.toBe(INTERRUPTED);

    const lengthOf = async (text: string) => cuesOf(await collect(voice.speak(text, never))).length;
    const [short, long] = await Promise.all([lengthOf('Hi.'), lengthOf('Here is a much longer phrase.')]);
    expect(short).toBeLessThan(long * 0.7);
  });
}

/** `use` makes one request of a service that behaves so. */
export function serviceContract(
  keyVariable: string,
  use: (conduct: Conduct, clock?: FakeClock) => Promise<unknown>,
): void {
  it.each([
    [401, { code: 'unauthorized', retryable: false, remedy: expect.stringContaining(keyVariable) }],
    [400, { code: 'failed', retryable: false, message: expect.stringContaining('no good: [key]') }],
    [503, { retryable: true, remedy: expect.any(String) }],
  ])('explains HTTP %i, without the key', async (status, expected) => {
    const error = await use({ status }).catch((thrown) => thrown);
    expect(error).toMatchObject(expected);
    expect(explain(error)).not.toContain(KEY);
  });

  it('gives up on a service that says nothing', async () => {
    const clock = new FakeClock();
    let error: unknown;
    use({ silent: true }, clock).catch((thrown) => (error = thrown));
    await vi.waitUntil(() => clock.advance(4000).then(() => error), { timeout: 20_000, interval: 10 });
    expect(error).toMatchObject({ code: 'timeout', remedy: expect.any(String) });
  });
}
