import { createRequire } from 'node:module';
import { messageOf, usageError } from '../../base/errors.ts';

/** Three bytes a pixel: red, green and blue. */
export interface Picture {
  data: Uint8Array;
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
type Sharp = (input: Uint8Array, options: object) => Pipeline;
interface Pipeline {
  resize(options: object): Pipeline;
  extract(box: Box): Pipeline;
  flatten(options: object): Pipeline;
  raw(): Pipeline;
  jpeg(options: object): Pipeline;
  toBuffer(options: { resolveWithObject: true }): Promise<{ data: Buffer; info: Omit<Picture, 'data'> }>;
}

const MAX_MEGAPIXELS = 210;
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
    const options = { autoOrient: true, failOn: 'error', limitInputPixels: MAX_MEGAPIXELS * 1e6 };
    const size = { width: WORKING_SIZE, height: WORKING_SIZE, fit: 'inside', withoutEnlargement: true };
    return pixels(this.#sharp(file, options).resize(size).flatten({ background: '#fff' })).catch((error) => {
      throw usageError(
        `The photo cannot be read: ${messageOf(error).split('\n')[0]}.`,
        `Export it again as a JPEG of at most ${MAX_MEGAPIXELS} megapixels.`,
      );
    });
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

async function pixels(pipeline: Pipeline): Promise<Picture> {
  const { data, info } = await pipeline.raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}
