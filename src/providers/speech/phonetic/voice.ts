import { packageFile } from '../../../base/package.ts';
import { isMark, type SpokenWord, spokenWords } from '../../../speech/spoken-words.ts';
import type { SpeechChunk, Voice } from '../../../speech/voice.ts';
import type { VoiceFiles } from '../files.ts';
import { type Closable, ModelWorker } from '../workers/model-worker.ts';

/** A stretch is voiced whole before any of it sounds, and other conversations wait meanwhile. */
const ENOUGH_WORDS = 10;
const MOST_WORDS = 40;
/** Kokoro takes only so many sounds at once. */
const MOST_LETTERS = 240;

/** A voice whose model takes phonemes and tells how long each lasts. */
export async function phoneticVoice(files: VoiceFiles): Promise<Voice & Closable> {
  const script = packageFile(`dist/providers/speech/${files.family}/thread.js`);
  const worker = new ModelWorker<SpokenWord[], SpeechChunk>('The voice', script, files);
  await worker.warmUp(spokenWords('Hello there.'));

  return {
    close: () => worker.close(),

    async *speak(text, signal, style) {
      signal.throwIfAborted();
      const stretches = toStretches(spokenWords(text, style));
      for (const stretch of stretches) {
        const chunk = await worker.run(stretch, signal);
        const last = chunk.words.at(-1);
        // Closing quotes and the like are voiced with the last word.
        if (last && stretch === stretches.at(-1)) last.end = text.length;
        yield chunk;
      }
    },
  };
}

/** Cuts after each sentence, and at a lesser mark once there are enough words to keep their melody. */
function toStretches(words: SpokenWord[]): SpokenWord[][] {
  const stretches: SpokenWord[][] = [[]];
  for (const word of words) {
    const stretch = stretches.at(-1) ?? [];
    const letters = stretch.reduce((sum, { text }) => sum + text.length, 0);
    if (!isMark(word) && (stretch.length >= MOST_WORDS || letters >= MOST_LETTERS)) stretches.push([word]);
    else stretch.push(word);
    if (isMark(word) && (/[.?!]/.test(word.text) || stretch.length > ENOUGH_WORDS)) stretches.push([]);
  }
  return stretches.filter((stretch) => !stretch.every(isMark));
}
