import * as z from 'zod/mini';

/** The microphone is sent as bare binary frames: mono, 16-bit, little-endian, at this rate. */
export const MICROPHONE_RATE = 16_000;

// biome-ignore format: one row reads better
export const VISEMES = ['sil', 'PP', 'FF', 'TH', 'DD', 'kk', 'CH', 'SS', 'nn', 'RR', 'aa', 'E', 'I', 'O', 'U'] as const;
export type Viseme = (typeof VISEMES)[number];

/** The mouth takes this shape from sample `at` of its chunk until the next cue. */
export const VisemeCue = z.object({ viseme: z.enum(VISEMES), at: z.int() });
export type VisemeCue = z.infer<typeof VisemeCue>;

/** From sample `at` of its chunk, the phrase's text has been voiced up to character `end`. */
export const WordCue = z.object({ end: z.int(), at: z.int() });
export type WordCue = z.infer<typeof WordCue>;

const SpeechHeader = z.object({
  reply: z.int(),
  /** The `phrase` event that this voices. */
  phrase: z.int(),
  /** How many samples of this reply come before this frame. */
  offset: z.int(),
  sampleRate: z.int(),
  visemes: z.array(VisemeCue),
  words: z.array(WordCue),
});

/** Sound and mouth travel together, so that neither can be queued or dropped without the other. */
export type SpeechFrame = z.infer<typeof SpeechHeader> & { samples: Int16Array };

/** A binary frame: the header's length in four bytes, the header as JSON, then the samples. */
export function encodeSpeech({ samples, ...header }: SpeechFrame): Uint8Array {
  const json = new TextEncoder().encode(JSON.stringify(header));
  const frame = new Uint8Array(4 + json.length + samples.byteLength);
  new DataView(frame.buffer).setUint32(0, json.length, true);
  frame.set(json, 4);
  frame.set(new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength), 4 + json.length);
  return frame;
}

export function decodeSpeech(frame: Uint8Array): SpeechFrame {
  const end = 4 + new DataView(frame.buffer, frame.byteOffset).getUint32(0, true);
  const header = SpeechHeader.parse(JSON.parse(new TextDecoder().decode(frame.subarray(4, end))));
  return { ...header, samples: toSamples(frame.subarray(end)) };
}

/** Shares the bytes, unless they start at an odd address or would keep a much larger buffer alive. */
export function toSamples(bytes: Uint8Array): Int16Array {
  const isShared = bytes.byteOffset % 2 === 0 && bytes.buffer.byteLength <= 2 * bytes.length;
  const { buffer, byteOffset } = isShared ? bytes : new Uint8Array(bytes);
  return new Int16Array(buffer, byteOffset, bytes.length >> 1);
}
