import { parentPort } from 'node:worker_threads';
import { CompereError, explain, messageOf, usageError } from '../../base/errors.ts';
import { decodeText } from '../../base/files.ts';
import type { Kind } from './kinds.ts';
import { type Section, split } from './passages.ts';

const MOST_CHARACTERS = 5_000_000;

export interface Content {
  kind: Kind;
  bytes: Uint8Array;
}

/** After a fatal fault the process is not fit to read another. */
export type Reading = { text: string; passages: Section[] } | { fault: string; isFatal?: boolean };

/** Each library is loaded only for a file that needs it. */
const READERS: Record<Kind, (bytes: Buffer) => Promise<Section[]>> = {
  pdf: async (bytes) => (await import('./formats/pdf.ts')).readPdf(bytes),
  docx: async (bytes) => (await import('./formats/docx.ts')).readDocx(bytes),
  html: async (bytes) => (await import('./formats/html.ts')).readHtml(decoded(bytes)),
  markdown: async (bytes) => (await import('./formats/markdown.ts')).readMarkdown(bounded(decoded(bytes))),
  table: async (bytes) => (await import('./formats/table.ts')).readTable(bounded(decoded(bytes))),
  text: async (bytes) => [{ text: decoded(bytes) }],
};

parentPort?.on('message', async ({ kind, bytes }: Content) => {
  const reading = await read(kind, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)).catch(
    (error) => ({
      fault:
        error instanceof CompereError
          ? explain(error)
          : `it is damaged, or not what its name says (${messageOf(error)}). Save it again.`,
    }),
  );
  parentPort?.postMessage(reading satisfies Reading);
});

async function read(kind: Kind, bytes: Buffer): Promise<Reading> {
  // A Mac may store "é" as two characters.
  const sections = (await READERS[kind](bytes))
    .filter(({ text }) => text.trim())
    .map(({ place, text }) => ({ place: place?.normalize(), text: text.normalize() }));
  const text = sections.map(({ place, text }) => (place ? `[${place}]\n${text}` : text)).join('\n\n');
  if (!text) throw usageError('it has no text.', 'Fill it in, or remove it.');
  return { text: bounded(text), passages: sections.flatMap(split) };
}

function bounded(text: string): string {
  if (text.length <= MOST_CHARACTERS) return text;
  throw usageError(`it has more than ${MOST_CHARACTERS / 1e6} million characters.`, 'Shorten it.');
}

function decoded(bytes: Buffer): string {
  const text = decodeText(bytes);
  if (text === undefined)
    throw usageError('it is not UTF-8 text.', 'Save it as UTF-8; in Excel, as "CSV UTF-8".');
  return text.replaceAll('\r\n', '\n');
}
