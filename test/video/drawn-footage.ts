import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { phoneticVoice } from '../../src/providers/speech/phonetic/voice.ts';
import { speakWhole } from '../../src/speech/recite.ts';
import { range } from '../../src/video/drawing/numbers.ts';
import { shapesAround } from '../../src/video/drawing/timing.ts';
import { ffmpeg, fromBitmaps } from '../../src/video/ffmpeg.ts';
import { type Speech, voicedSpeech } from '../../src/video/render.ts';
import { timedVoiceFiles } from '../../src/video/speech/models.ts';
import { articulate } from '../../web/face/lips.ts';
import { type Mouth, mouthFrom } from '../../web/face/pose.ts';
import { mouthParts } from '../../web/face/svg-mouth.ts';
import { loadSharp } from '../faces/support.ts';
import { testAssets } from '../support/assets.ts';
import { scratchFolder } from '../support/scratch.ts';

const SIZE = { width: 256, height: 288 };
const RATE = 25;
const MAYA = { mouthHalfWidth: 50, upperLip: 13, lowerLip: 19, eyeHeight: 1, longLashes: true };

/** The texts in the embedded voice, with their shapes. */
export async function spoken(...texts: string[]): Promise<Speech[]> {
  const { signal, ...assets } = testAssets();
  const voice = await phoneticVoice(await timedVoiceFiles({ ...assets, signal }));
  const speeches = [];
  for (const text of texts) speeches.push(voicedSpeech(await speakWhole(text, async () => voice, signal)));
  await voice.close();
  return speeches;
}

/** Maya's frames, as she says something. Each mouth is rounded off, so that few need drawing. */
export async function drawnFrames({ shapes, seconds }: Speech, change = (mouth: Mouth) => mouth) {
  const sharp = await loadSharp();
  const art = readFileSync('web/face/presenters/maya.svg', 'utf8');
  const drawn = new Map<string, Buffer>();
  const frames = [];
  for (const frame of range(0, Math.floor(seconds * RATE))) {
    const exact = change(articulate(shapesAround(shapes, frame / RATE, 0.25)));
    const steps = { open: 6, wide: 1, round: 2, press: 1 };
    const mouth = mouthFrom((key) => (key in steps ? Math.round(exact[key] * steps[key]) / steps[key] : 0));
    const key = JSON.stringify(mouth);
    if (!drawn.has(key)) {
      const picture = sharp(Buffer.from(withMouth(art, mouth)), { density: 24 }).resize(SIZE);
      drawn.set(key, await picture.flatten({ background: '#dde' }).ensureAlpha().raw().toBuffer());
    }
    frames.push(drawn.get(key)!);
  }
  return frames;
}

function withMouth(art: string, mouth: Mouth): string {
  const parts = mouthParts(mouth, MAYA);
  return art.replace(/<[^>]* data-part="([\w-]+)"[^>]*>/g, (tag, part) =>
    Object.entries(parts[part] ?? {}).reduce(
      (edited, [name, value]) =>
        edited.replace(new RegExp(` ${name}="[^"]*"`), '').replace(' ', ` ${name}="${value}" `),
      tag,
    ),
  );
}

/** A filter that sways the picture a little, as a head does. */
export const SWAY = "rotate='0.025*sin(2*t)':fillcolor=0xddddee";

/** The path of a video of the frames, written with these arguments to FFmpeg. */
export async function filmed(frames: Buffer[], name: string, ...args: string[]): Promise<string> {
  const path = join(scratchFolder(), name);
  await buffer(ffmpeg([...fromBitmaps(SIZE, RATE), ...args, '-pix_fmt', 'yuv420p', path], frames));
  return path;
}
