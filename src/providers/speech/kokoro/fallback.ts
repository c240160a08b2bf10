import { resampledWhole } from '../../../speech/resample.ts';
import { toFloats, toIntegers } from '../../../speech/samples.ts';
import type { SpeechChunk, Voice } from '../../../speech/voice.ts';
import type { Closable } from '../workers/model-worker.ts';

/** Once `first` fails, the fallback finishes that phrase and says all later ones. It is loaded only then. */
export function withFallbackVoice(
  first: Voice & Closable,
  loadFallback: (cause: unknown) => Promise<Voice & Closable>,
): Voice & Closable {
  let fallback: Promise<Voice & Closable> | undefined;
  let isClosed = false;
  /** A reply has one sample rate, and may hold lines that the first voice recorded. */
  let rate: number | undefined;

  return {
    async *speak(text, signal, style) {
      let done = 0;
      if (!fallback) {
        try {
          for await (const chunk of first.speak(text, signal, style)) {
            rate = chunk.sampleRate;
            done = chunk.words.at(-1)?.end ?? done;
            yield chunk;
          }
          return;
        } catch (error) {
          if (signal.aborted || isClosed) throw error;
          fallback ??= first.close().then(() => loadFallback(error));
        }
      }
      for await (const chunk of (await fallback).speak(text.slice(done), signal, style)) {
        const words = chunk.words.map(({ end, at }) => ({ end: done + end, at }));
        yield atRate({ ...chunk, words }, rate ?? chunk.sampleRate);
      }
    },

    async close() {
      isClosed = true;
      await Promise.allSettled([first.close(), fallback?.then((voice) => voice.close())]);
    },
  };
}

function atRate(chunk: SpeechChunk, sampleRate: number): SpeechChunk {
  const moved = <Cue extends { at: number }>(cue: Cue) => ({
    ...cue,
    at: Math.floor((cue.at * sampleRate) / chunk.sampleRate),
  });
  const samples = toIntegers(resampledWhole(toFloats(chunk.samples), chunk.sampleRate, sampleRate));
  return { samples, sampleRate, visemes: chunk.visemes.map(moved), words: chunk.words.map(moved) };
}
