import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { VERSION } from '../base/package.ts';
import { bytesOf, ffmpeg, fromBitmaps, VIDEO_COLOURS } from './ffmpeg.ts';
import { perform, readPresenter } from './perform.ts';
import type { Speech } from './render.ts';
import type { Reporter } from './tasks.ts';

const AI_MARK = 'AI-generated: a synthetic presenter. The person shown did not say these words.';
/** IPTC's term for a recording that generative software has altered. */
const SOURCE_TYPE = 'http://cv.iptc.org/newscodes/digitalsourcetype/compositeWithTrainedAlgorithmicMedia';

interface Input {
  /** The presenter's. */
  folder: string;
  speech: Speech;
  /** An empty folder. An MP4 that starts to play at once cannot be written to a pipe. */
  scratch: string;
}

export async function writeMp4(
  { folder, speech, scratch }: Input,
  { onProgress }: Reporter,
): Promise<Uint8Array> {
  const presenter = await readPresenter(folder);
  const { film } = presenter;
  const [sound, output] = [join(scratch, 'sound.wav'), join(scratch, 'video.mp4')];
  await writeFile(sound, speech.wav);
  async function* frames() {
    let count = 0;
    for await (const frame of perform(presenter, speech.shapes, speech.seconds)) {
      yield bytesOf(frame);
      onProgress(Math.min(1, ++count / (speech.seconds * film.rate)));
    }
  }
  // biome-ignore format: flags read better beside their values
  const settings = [
    '-c:v', 'libx264', '-preset', 'veryfast', '-crf', '17', '-c:a', 'aac', '-movflags', '+faststart', '-map_metadata', '-1',
    '-metadata', `comment=${AI_MARK} Made with Compere ${VERSION}.`, '-metadata', `description=Digital source type: ${SOURCE_TYPE}`,
  ];
  await buffer(
    ffmpeg(
      [...fromBitmaps(film, film.rate), '-f', 'wav', '-i', sound, ...VIDEO_COLOURS, ...settings, output],
      frames(),
    ),
  );
  return readFile(output);
}
