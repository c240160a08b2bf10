import { until } from '../../src/base/abort.ts';
import { VISEMES } from '../../src/protocol/audio.ts';

export const call = (tool: string, args = {}, id = '') => ({ type: 'call', id, tool, arguments: args });

/**
 * A `Model` that plays one round of its script each time it is asked. A round is a text, a list of
 * texts, events, promises to wait for and errors to throw, or a function from the prompt to either.
 */
export function scriptedModel(rounds: any[] | ((prompt: any) => any)) {
  const prompts: any[] = [];
  return {
    name: 'scripted',
    resultBudget: 2000,
    prompts,
    async *generate(prompt: any, signal: AbortSignal): AsyncGenerator<any> {
      assertPaired(prompt.messages);
      const next = Array.isArray(rounds) ? (rounds[prompts.length] ?? []) : rounds;
      prompts.push(prompt);
      for (const item of [typeof next === 'function' ? next(prompt) : next].flat()) {
        signal.throwIfAborted();
        if (item instanceof Error) throw item;
        if (item instanceof Promise) await until(item, signal);
        else yield typeof item === 'string' ? { type: 'text', text: item } : item;
      }
    },
  };
}

/** Providers refuse a history in which a call and its result are not side by side. */
export function assertPaired(messages: any[]) {
  for (const [i, message] of [...messages, {}].entries()) {
    const calls = (messages[i - 1]?.parts ?? []).filter((part: any) => part.type === 'call');
    const ids = (items: any[]) => items.map(({ id }) => id).join();
    if (ids(calls) !== ids(message.results ?? [])) throw new Error(`Unpaired tool call at message ${i}`);
  }
}

export const SAMPLE_RATE = 16_000;
export const WORD_SAMPLES = SAMPLE_RATE / 4;

/** A `Voice` that hums a quarter of a second for each word. */
export function scriptedVoice() {
  return {
    async *speak(text: string) {
      const words = [...text.matchAll(/\S+/g)].map((word, i) => ({
        at: i * WORD_SAMPLES,
        end: word.index + word[0].length,
      }));
      const samples = Int16Array.from(
        { length: words.length * WORD_SAMPLES },
        (_, i) => 8000 * Math.sin(i / 12),
      );
      const visemes = words.flatMap(({ at }, i) => [
        { viseme: VISEMES[1 + (i % 9)]!, at },
        { viseme: VISEMES[10 + (i % 5)]!, at: at + WORD_SAMPLES / 4 },
      ]);
      yield { samples, sampleRate: SAMPLE_RATE, visemes, words };
    },
  };
}

/** Takes any loud frame for a voice, and any clip for what `transcribe` says. */
export function scriptedHearing(transcribe: (clip: Int16Array) => string | Promise<string> = () => '') {
  return {
    detector: {
      watch: ({ onFrame }: { onFrame(frame: { samples: Int16Array; voice: number }): void }) => ({
        push: (samples: Int16Array) =>
          onFrame({ samples, voice: samples.some((sample) => Math.abs(sample) > 500) ? 1 : 0 }),
      }),
    },
    recognizer: { transcribe: async (clip: Int16Array) => transcribe(clip) },
  };
}
