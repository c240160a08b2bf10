import { toSamples } from '../../../protocol/audio.ts';

/**
 * Makes samples of bytes that may be cut anywhere. One sample stays behind until the end, so that
 * a phrase's closing cues always have sound to travel with.
 */
export class SampleStream {
  held: Uint8Array = new Uint8Array();

  add(bytes: Uint8Array): void {
    this.held = Buffer.concat([this.held, bytes]);
  }

  take(isLast: boolean): Int16Array {
    const ready = 2 * Math.max(0, (this.held.length >> 1) - (isLast ? 0 : 1));
    const samples = toSamples(this.held.subarray(0, ready));
    this.held = this.held.subarray(ready);
    return samples;
  }
}
