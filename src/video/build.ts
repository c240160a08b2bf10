import { engine } from '../assets/engines.ts';
import type { AssetContext } from '../assets/types.ts';
import { explain, usageError } from '../base/errors.ts';
import { freeId, saveFace } from '../faces/library.ts';
import { readSource, type Source } from '../faces/source.ts';
import type { Face } from '../protocol/faces.ts';
import { VIDEO_MEGABYTES } from '../protocol/uploads.ts';
import type { Folders } from '../store/folders.ts';
import { checkFfmpeg } from './ffmpeg.ts';
import { speechModelFiles } from './speech/models.ts';
import { type Reporter, runTask } from './tasks.ts';

const LONGEST_CONSENT = 1000;

export interface Order {
  name: string;
  video: Source;
  /** Who agreed to this use of their likeness. */
  consent: string;
  /** How much of the video's beginning is them saying so. */
  consentSeconds?: number;
}

/** Throws for what can be known before the video is opened. Gives the id that the face will have. */
export async function checkOrder(folders: Folders, { name, consent }: Order): Promise<string> {
  if (!consent.trim() || consent.length > LONGEST_CONSENT) {
    throw usageError(
      `The consent must be 1 to ${LONGEST_CONSENT} characters.`,
      'Say who agreed to this use of their likeness.',
    );
  }
  const id = await freeId(folders, name);
  await checkFfmpeg();
  return id;
}

/** Makes a filmed presenter of the one person in a video, and keeps it. Nothing is stored until it is whole. */
export async function buildVideoFace(
  folders: Folders,
  order: Order,
  context: AssetContext & Partial<Reporter>,
): Promise<Face> {
  await checkOrder(folders, order);
  const warnings: string[] = [];
  const warn = (message: string) => {
    warnings.push(message);
    context.warn(message);
  };
  const video = await readSource(order.video, VIDEO_MEGABYTES, context);
  const faceFinder = await engine('portrait', context);
  const speechModels = await speechModelFiles(context).catch((error) => {
    context.signal.throwIfAborted();
    return void warn(`The speech cannot be studied, so the lips move as most people's do. ${explain(error)}`);
  });
  const input = { video, faceFinder, speechModels, consentSeconds: order.consentSeconds };
  const files = await runTask('build', input, { ...context, warn });
  const consent = { text: order.consent.trim(), recorded_at: new Date().toISOString() };
  return saveFace(folders, { name: order.name, kind: 'video', consent, warnings }, files);
}
