import { joinSamples } from '../../src/base/samples.ts';
import { BLOCK, type Utterance } from '../script/sound.ts';

/** A block is known by a few samples from its middle, which a fade at a cut leaves alone. */
const MARK = { start: 76, length: 8 };

interface Word {
  utterance: Utterance;
  index: number;
  blocks: number;
}

interface Mark {
  word: Word;
  samples: Int16Array;
  endsWord: boolean;
}

/** `start` and `end` count samples of the audio received. */
export interface HeardWord {
  word: Word;
  blocks: number;
  start: number;
  end: number;
}

export type Marks = Map<number, Mark[]>;

const keyAt = (samples: Int16Array, i: number) => (samples[i]! << 16) | (samples[i + 1]! & 0xffff);

export function marksOf(corpus: Utterance[]): Marks {
  const marks: Marks = new Map();
  for (const utterance of corpus) {
    for (const [index, end] of utterance.wordEnds.entries()) {
      const start = utterance.wordEnds[index - 1] ?? 0;
      const word = { utterance, index, blocks: end - start };
      for (let block = start; block < end; block++) {
        const samples = utterance.samples.subarray(block * BLOCK + MARK.start).subarray(0, MARK.length);
        const key = keyAt(samples, 0);
        marks.set(key, [...(marks.get(key) ?? []), { word, samples, endsWord: block === end - 1 }]);
      }
    }
  }
  return marks;
}

/** A scripted recogniser. It finds the corpus in the audio that it is given, and is told nothing else. */
export class Ear {
  readonly #marks: Marks;
  #tail: Int16Array = new Int16Array();
  #words: HeardWord[] = [];
  /** How many samples have been received, and how many up to the end of the last speech. */
  position = 0;
  speechEnd = 0;

  constructor(marks: Marks) {
    this.#marks = marks;
  }

  /** Calls back as each word ends. */
  hear(samples: Int16Array, onWord?: () => void): void {
    const audio = joinSamples([this.#tail, samples]);
    const origin = this.position - this.#tail.length;
    this.position += samples.length;
    this.#tail = audio.subarray(1 - MARK.length);
    for (let i = 0; i + MARK.length <= audio.length; i++) {
      const mark = this.#marks
        .get(keyAt(audio, i))
        ?.find(({ samples }) => samples.every((sample, k) => sample === audio[i + k]));
      if (!mark) continue;
      this.#note(mark.word, origin + i - MARK.start);
      if (mark.endsWord) onWord?.();
    }
  }

  /** The words of which more than half was in the audio. */
  words(): HeardWord[] {
    return this.#words.filter(({ word, blocks }) => blocks > word.blocks / 2);
  }

  forget(): void {
    this.#words = [];
  }

  #note(word: Word, start: number): void {
    if (this.#words.at(-1)?.word !== word) this.#words.push({ word, blocks: 0, start, end: start });
    const heard = this.#words.at(-1)!;
    heard.blocks++;
    heard.end = this.speechEnd = start + BLOCK;
  }
}

/** The words as a recogniser writes them. Only a `final` result closes its last sentence. */
export function written(words: HeardWord[], final: boolean): string[] {
  return words.map(({ word: { utterance, index } }, place) => {
    const isLast = place === words.length - 1;
    const text = utterance.text.split(' ')[index]!;
    if (!isLast) return text;
    if (!final) return text.replace(/[.?]$/, '');
    return index === utterance.wordEnds.length - 1 ? text : text + fragmentEnding(utterance, index);
  });
}

/** A recogniser cannot tell that more is coming, so it closes three fragments in four. */
function fragmentEnding({ text }: Utterance, index: number): string {
  return ['.', '', '.', text.at(-1)][(text.length + index) % 4]!;
}
