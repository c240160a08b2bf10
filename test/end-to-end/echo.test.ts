import { beforeAll, expect, test } from 'vitest';
import { collect } from '../../src/base/flow.ts';
import { FRAME_DURATION, FRAME_SAMPLES } from '../../src/hearing/types.ts';
import { MICROPHONE_RATE } from '../../src/protocol/audio.ts';
import { loadHearing, loadVoice } from '../../src/providers/speech/index.ts';
import { readWav, writeWav } from '../../src/speech/wav.ts';
import { testAssets } from '../support/assets.ts';
import { talk } from '../support/talk.ts';
import { RANDOM_VOICE } from '../support/voice.ts';

const REPLY =
  'The museum opens at nine tomorrow, and the last entry is at half past four. Children under twelve get in free. ' +
  'For a first visit, I would start with the sea life hall and then go upstairs.';
const ECHO_DELAY = 120;
const ECHO_GAIN = 10 ** (-15 / 20);

let hearing: any;
let voices: any;

/** At the microphone's rate, so that what is played can be mixed straight back in. */
function resampled(voice: any) {
  return {
    async *speak(text: string, signal: AbortSignal) {
      for (const chunk of await collect<any>(voice.speak(text, signal))) {
        const scale = (cue: any) => ({
          ...cue,
          at: Math.floor((cue.at * MICROPHONE_RATE) / chunk.sampleRate),
        });
        const samples = readWav(writeWav(chunk.samples, chunk.sampleRate));
        yield { samples, sampleRate: MICROPHONE_RATE, visemes: [], words: chunk.words.map(scale) };
      }
    },
  };
}

beforeAll(async () => {
  hearing = await loadHearing({ provider: 'embedded' } as any, testAssets());
  const loaded = await Promise.all(
    ['kristin', 'john'].map((voice) => loadVoice({ provider: 'embedded', voice } as any, testAssets())),
  );
  voices = loaded.map(resampled);
  return () => Promise.all([hearing, ...loaded].map((part) => part.close()));
}, 300_000);

/** A room with no echo cancellation. Fake time stands still while the real models work. */
async function room(visitor?: { text: string; at: number }) {
  const working = new Set<Promise<unknown>>();
  const track = <T>(work: Promise<T>) => {
    const done = work.catch(() => {}).then(() => working.delete(done));
    working.add(done);
    return work;
  };
  let judged = () => {};
  const t = await talk([REPLY, 'Of course.'], {
    voice: {
      speak: async function* (text: string, signal: AbortSignal) {
        yield* await track(collect(voices[0].speak(text, signal)));
      },
    },
    hearing: {
      recognizer: {
        transcribe: (clip: any, signal: any) => track(hearing.recognizer.transcribe(clip, signal)),
      },
      detector: {
        watch: (watcher: any) =>
          hearing.detector.watch({
            ...watcher,
            onFrame(frame: any) {
              watcher.onFrame(frame);
              judged();
            },
          }),
      },
    },
  });
  const air = new Float32Array(MICROPHONE_RATE * 30);
  const add = (samples: Int16Array, ms: number, gain: number) =>
    samples.forEach(
      (sample, i) => void (air[Math.round((ms * MICROPHONE_RATE) / 1000) + i]! += sample * gain),
    );
  if (visitor) {
    const [{ samples }] = await collect<any>(voices[1].speak(visitor.text, new AbortController().signal));
    add(samples, visitor.at, 1);
  }

  await t.type('When are you open?');
  for (let start = 0; start < 20 * MICROPHONE_RATE; start += FRAME_SAMPLES) {
    while (working.size > 0) await Promise.all(working).then(() => t.clock.advance(0));
    const ducking = t.playback() === 'ducked' ? 10 ** (-18 / 20) : 1;
    const played = t.play(FRAME_DURATION);
    if (played) add(played, t.clock.now() + ECHO_DELAY, ECHO_GAIN * ducking);
    await t.clock.advance(FRAME_DURATION);
    await new Promise<void>((resolve) => {
      judged = resolve;
      t.connection.hear(Int16Array.from(air.subarray(start, start + FRAME_SAMPLES)));
    });
  }
  return t;
}

test('the presenter does not answer or stop for its own voice', {
  ...RANDOM_VOICE,
  timeout: 180_000,
}, async () => {
  const t = await room();
  expect(t.of('user').map(({ text }) => text)).toEqual(['When are you open?']);
  expect(t.of('reply_end')).toMatchObject([{ outcome: 'complete' }]);
});

test('a visitor is still heard over that echo', { ...RANDOM_VOICE, timeout: 180_000 }, async () => {
  const t = await room({ text: 'Wait, tell me about parking.', at: 6000 });
  expect(t.of('reply_end')[0]).toMatchObject({ outcome: 'interrupted' });
  expect(t.of('user')[1].text).toMatch(/about parking/i);
});
