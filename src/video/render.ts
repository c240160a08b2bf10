import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { usageError } from '../base/errors.ts';
import { joinSamples } from '../base/samples.ts';
import { findFace } from '../faces/library.ts';
import { MICROPHONE_RATE, type Viseme } from '../protocol/audio.ts';
import { type Shape, shapesOf } from '../protocol/shapes.ts';
import type { SpeechChunk } from '../speech/voice.ts';
import { readWav, writeWav } from '../speech/wav.ts';
import type { Folders } from '../store/folders.ts';
import { at } from './drawing/numbers.ts';
import { shapesAround } from './drawing/timing.ts';
import { checkFfmpeg } from './ffmpeg.ts';
import { alignShapes } from './speech/align.ts';
import { type Reporter, runTask } from './tasks.ts';

/** Seconds of silence before and after a voice. */
const MARGIN = 0.4;
/** Lining a recording up with its text takes time and memory that grow with the square of its length. */
const LONGEST_RECORDING = 90;

/** A sound, and the shapes that go with it, timed from its start. */
export interface Speech {
  wav: Uint8Array;
  seconds: number;
  shapes: Shape[];
}

/** The folder of a presenter that can be rendered. */
export async function filmFolder(folders: Folders, id: string): Promise<string> {
  const { kind } = await findFace(folders, id);
  const folder = kind === 'video' && (await folders.locate('avatars', id));
  if (!folder)
    throw usageError(
      `"${id}" is not a filmed presenter.`,
      'Only a face of the kind `video` can be rendered.',
    );
  await checkFfmpeg();
  return folder;
}

export function voicedSpeech(chunks: SpeechChunk[]): Speech {
  const { sampleRate } = at(chunks, 0);
  const shapes: Shape[] = [];
  let start = MARGIN;
  let before: Viseme = 'sil';
  for (const chunk of chunks) {
    shapes.push(...shapesAround(shapesOf(chunk, before), -start, Infinity));
    before = chunk.visemes.at(-1)?.viseme ?? before;
    start += chunk.samples.length / sampleRate;
  }
  const margin = new Int16Array(Math.round(MARGIN * sampleRate));
  const samples = joinSamples([margin, ...chunks.map((chunk) => chunk.samples), margin]);
  return { wav: writeWav(samples, sampleRate), seconds: samples.length / sampleRate, shapes };
}

/** Someone's recording of a text. `say` gives the same text in a voice that knows its timings. */
export async function recordedSpeech(wav: Uint8Array, say: () => Promise<SpeechChunk[]>): Promise<Speech> {
  const samples = readWav(wav);
  const seconds = samples.length / MICROPHONE_RATE;
  if (seconds > LONGEST_RECORDING) {
    throw usageError(
      `The recording is longer than ${LONGEST_RECORDING} seconds.`,
      'Render it in shorter pieces.',
    );
  }
  const shapes = alignShapes(samples, await say());
  if (shapes.every(({ viseme }) => viseme === 'sil')) {
    throw usageError(
      'The recording is silent, or too short for the text.',
      'Give exactly the words that are said in it.',
    );
  }
  return { wav, seconds, shapes };
}

/** An MP4 file of the presenter in `folder` saying it. */
export async function renderVideo(
  folder: string,
  speech: Speech,
  options: Partial<Reporter> & { signal: AbortSignal },
) {
  const scratch = await mkdtemp(join(tmpdir(), 'compere-'));
  return runTask('render', { folder, speech, scratch }, options).finally(() =>
    rm(scratch, { recursive: true, force: true }),
  );
}
