// IVF is the plainest container for VP9: a header, then each frame behind its length and its time.
const FILE_HEADER = 32;
const FRAME_HEADER = 12;

/** The encoded frames in a file. */
export function readIvf(file: Uint8Array): Uint8Array[] {
  const view = new DataView(file.buffer, file.byteOffset, file.byteLength);
  const frames = [];
  for (let start = FILE_HEADER + FRAME_HEADER; start < file.length; ) {
    const end = start + view.getUint32(start - FRAME_HEADER, true);
    frames.push(file.subarray(start, end));
    start = end + FRAME_HEADER;
  }
  return frames;
}

/** A file with the header of `original`, and these frames in this order. */
export function* writeIvf(original: Uint8Array, frames: Uint8Array[]): Generator<Uint8Array> {
  yield original.subarray(0, FILE_HEADER);
  for (const [index, frame] of frames.entries()) {
    const header = new DataView(new ArrayBuffer(FRAME_HEADER));
    header.setUint32(0, frame.length, true);
    header.setUint32(4, index, true);
    yield new Uint8Array(header.buffer);
    yield frame;
  }
}
