import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll } from 'vitest';
import { collect } from '../../src/base/flow.ts';
import { levelOf } from '../../src/base/samples.ts';
import { FRAME_DURATION, FRAME_SAMPLES } from '../../src/hearing/types.ts';
import { MICROPHONE_RATE, toSamples } from '../../src/protocol/audio.ts';
import { loadHearing } from '../../src/providers/speech/index.ts';
import { resampled } from '../../src/speech/resample.ts';
import { readWav } from '../../src/speech/wav.ts';
import { inRoom, LOADING } from '../speech-models/audio.ts';
import { testAssets } from './assets.ts';
import { talk } from './talk.ts';

/** PocketSphinx's test data (Carnegie Mellon University, BSD licence), some of it read for LibriVox. */
const RECORDINGS = process.env.BENCH_SPEECH ?? '/usr/share/pocketsphinx/test/data';
const PER_MS = MICROPHONE_RATE / 1000;
/** A voice at 0 dB. */
const SPEAKING_LEVEL = 2000;
const DUCKED = -18;

const gainOf = (decibels: number) => 10 ** (decibels / 20);
export const durationOf = (clip: ArrayLike<number>) => clip.length / PER_MS;

/** A person's recording, from and to a time in milliseconds, at the level of a visitor. */
export function recording(file: string, from = 0, to = Number.POSITIVE_INFINITY): Int16Array {
  const bytes = readFileSync(join(RECORDINGS, file));
  const clip = (file.endsWith('.raw') ? toSamples(bytes) : readWav(bytes)).slice(from * PER_MS, to * PER_MS);
  const gain = SPEAKING_LEVEL / levelOf(clip);
  return clip.map((sample) => sample * gain);
}

/** Loads the embedded detector and recogniser for a file's tests, and gives the way to open a room with them. */
export function useRooms() {
  let hearing: Awaited<ReturnType<typeof loadHearing>>;
  beforeAll(async () => {
    hearing = await loadHearing({ provider: 'embedded' }, testAssets());
    return () => hearing.close();
  }, LOADING);
  return (script: any, options: any = {}) => openRoom(hearing, script, options);
}

/**
 * A conversation whose microphone is in a simulated room. Fake time stands still while the real models
 * work. `echo` lists the ways by which the loudspeaker reaches the microphone, each as [ms, dB].
 */
async function openRoom(hearing: any, script: any, { echo = [], voice, phrases, ...options }: any) {
  const working = new Set<Promise<unknown>>();
  const track = <T>(work: Promise<T>) => {
    const done = work.catch(() => {}).then(() => working.delete(done));
    working.add(done);
    return work;
  };
  let judged = () => {};
  let sampleRate = MICROPHONE_RATE;
  const t = await talk(script, {
    ...options,
    voice: voice && {
      async *speak(text: string, signal: AbortSignal) {
        const chunks = await track(collect<any>(voice.speak(text, signal)));
        sampleRate = chunks[0]?.sampleRate ?? sampleRate;
        yield* chunks;
      },
    },
    hearing: {
      recognizer: {
        transcribe: (clip: any, signal: any, expected: any) =>
          track(hearing.recognizer.transcribe(clip, signal, phrases ? { phrases } : expected)),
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

  const air = Float32Array.from(inRoom(new Int16Array(60 * MICROPHONE_RATE), 1, 10));
  let position = 0;
  /** Starts a sound `after` milliseconds from now. */
  const add = (sound: ArrayLike<number>, decibels = 0, after = 0) => {
    const [start, gain] = [position + Math.round(after * PER_MS), gainOf(decibels)];
    for (let i = 0; i < sound.length; i++) air[start + i]! += sound[i]! * gain;
  };
  const playInto = () => {
    const ducking = t.playback() === 'ducked' ? DUCKED : 0;
    const played = t.play(FRAME_DURATION);
    if (!played || echo.length === 0) return;
    const excerpt = (start: number, count: number) =>
      Float32Array.from({ length: count }, (_, i) => played[start + i] ?? 0);
    const sound = resampled(excerpt, sampleRate, MICROPHONE_RATE)(0, FRAME_SAMPLES);
    for (const [delay, decibels] of echo) add(sound, decibels + ducking, delay);
  };
  const settle = async () => {
    do await Promise.all(working).then(() => t.clock.advance(0));
    while (working.size > 0);
  };
  /** Lets time pass, or only until `isDone`. */
  const pass = async (ms: number, isDone = () => false) => {
    for (let passed = 0; passed < ms && !isDone(); passed += FRAME_DURATION) {
      await t.clock.advance(FRAME_DURATION);
      playInto();
      const heard = Int16Array.from(air.subarray(position, (position += FRAME_SAMPLES)));
      await new Promise<void>((resolve) => {
        judged = resolve;
        t.connection.hear(heard);
      });
      await settle();
    }
  };
  return {
    ...t,
    add,
    pass,
    /** Lets time pass with no sound from the microphone. */
    async wait(ms: number) {
      for (let passed = 0; passed < ms; passed += 100) await settle().then(() => t.clock.advance(100));
    },
    /** Returns as the sound ends. */
    say(clip: Int16Array, decibels = 0) {
      add(clip, decibels);
      return pass(durationOf(clip));
    },
    turns: (): string[] => t.of('user').map(({ text }) => text),
  };
}
