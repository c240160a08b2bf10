import { createRequire } from 'node:module';
import { messageOf, usageError } from '../../base/errors.ts';

/** Three bytes a pixel: red, green and blue. A frame of video has a fourth. */
export interface Picture {
  data: Uint8Array | Uint8ClampedArray;
  width: number;
  height: number;
}

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** The part of sharp that is used. It is installed with the engine, so its own types are not at hand. */
type Sharp = (input: Picture['data'], options: object) => Pipeline;
interface Pipeline {
  resize(options: object): Pipeline;
  extract(box: Box): Pipeline;
  flatten(options: object): Pipeline;
  raw(): Pipeline;
  timeout(options: { seconds: number }): Pipeline;
  metadata(): Promise<{ format: string; width: number; height: number; isProgressive: boolean }>;
  jpeg(options: object): Pipeline;
  toBuffer(options: { resolveWithObject: true }): Promise<{ data: Buffer; info: Omit<Picture, 'data'> }>;
}

/** A camera's JPEG is shrunk as it is read. Other pictures may have to be held whole. */
const MAX_MEGAPIXELS = { plainJpeg: 210, other: 50 };
const MAX_SECONDS = 30;
const WORKING_SIZE = 3000;
/** Other formats that sharp reads, such as SVG, are not photos and are not opened. */
const PHOTO = /^(ffd8ff|89504e47|52494646.{8}57454250)/;

export function checkIsPhoto(file: Buffer): void {
  if (PHOTO.test(file.toString('hex', 0, 12))) return;
  throw usageError(
    'This is not a JPEG, PNG or WebP picture.',
    "Export the photo as JPEG. An iPhone's HEIC photos need that too.",
  );
}

export class Darkroom {
  readonly #sharp: Sharp;

  constructor(engine: string) {
    this.#sharp = createRequire(engine)('sharp');
  }

  /** The photo's pixels, upright and in sRGB. Nothing else of the file is kept. */
  async develop(file: Uint8Array): Promise<Picture> {
    const photo = this.#sharp(file, { autoOrient: true, failOn: 'error', limitInputPixels: false });
    const { format, width, height, isProgressive } = await photo.metadata().catch(unreadable);
    const most = format === 'jpeg' && !isProgressive ? MAX_MEGAPIXELS.plainJpeg : MAX_MEGAPIXELS.other;
    if (width * height > most * 1e6) {
      throw usageError(
        `This photo has more than ${most} megapixels.`,
        `Make it ${WORKING_SIZE} pixels wide.`,
      );
    }
    const size = { width: WORKING_SIZE, height: WORKING_SIZE, fit: 'inside', withoutEnlargement: true };
    return pixels(photo.resize(size).flatten({ background: '#fff' }).timeout({ seconds: MAX_SECONDS })).catch(
      unreadable,
    );
  }

  crop(picture: Picture, box: Box, size: Omit<Picture, 'data'>): Promise<Picture> {
    return pixels(
      this.#open(picture)
        .extract(box)
        .resize({ ...size, fit: 'fill' }),
    );
  }

  async toJpeg(picture: Picture): Promise<Uint8Array> {
    const jpeg = this.#open(picture).jpeg({ quality: 90, chromaSubsampling: '4:4:4' });
    return (await jpeg.toBuffer({ resolveWithObject: true })).data;
  }

  #open({ data, width, height }: Picture): Pipeline {
    return this.#sharp(data, { raw: { width, height, channels: 3 } });
  }
}

function unreadable(error: unknown): never {
  throw usageError(
    `The photo cannot be read: ${messageOf(error).split('\n')[0]}.`,
    'Export it again as a JPEG.',
  );
}

async function pixels(pipeline: Pipeline): Promise<Picture> {
  const { data, info } = await pipeline.raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}
