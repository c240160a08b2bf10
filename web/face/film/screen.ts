import type { Bitmap, Box, Size } from '../../../src/video/drawing/bitmap.ts';
import type { Placement, Surface } from '../../../src/video/drawing/painter.ts';

/** A canvas that frames are shown on and mouths are painted into. */
export class Screen implements Surface {
  readonly canvas = document.createElement('canvas');
  readonly #context: CanvasRenderingContext2D;
  readonly #full: Size;

  constructor({ width, height }: Size) {
    // Its pixels are read for every frame of speech, which is slow if they are on a graphics card.
    const context = this.canvas.getContext('2d', { alpha: false, willReadFrequently: true });
    if (!context) throw new Error('This browser cannot draw on a canvas.');
    this.#context = context;
    this.#full = { width, height };
    Object.assign(this.canvas.style, { display: 'block', width: '100%', height: '100%' });
    this.resize(1);
  }

  get width(): number {
    return this.canvas.width;
  }

  get height(): number {
    return this.canvas.height;
  }

  /** Clears it, and gives it this share of the picture's pixels each way. */
  resize(sharpness: number): void {
    this.canvas.width = Math.round(sharpness * this.#full.width);
    this.canvas.height = Math.round(sharpness * this.#full.height);
  }

  /** From the picture's pixels to the canvas's. */
  scaled({ head, sweep }: Placement): Placement {
    const scale = (values: number[]) => values.map((value) => (value * this.width) / this.#full.width);
    return { head: [scale(head[0]), scale(head[1])], sweep: scale(sweep) };
  }

  show(picture: CanvasImageSource): void {
    this.#context.drawImage(picture, 0, 0, this.width, this.height);
  }

  read({ left, top, width, height }: Box): Bitmap {
    return this.#context.getImageData(left, top, width, height);
  }

  write({ data, width, height }: Bitmap, { left, top }: Box): void {
    this.#context.putImageData(new ImageData(data, width, height), left, top);
  }
}

export async function decodeImage(file: Blob): Promise<Bitmap> {
  const image = await createImageBitmap(file);
  const screen = new Screen(image);
  screen.show(image);
  image.close();
  return screen.read({ left: 0, top: 0, width: screen.width, height: screen.height });
}
