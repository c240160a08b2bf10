import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { parentPort } from 'node:worker_threads';
import { CompereError, explain, messageOf, usageError } from '../../base/errors.ts';
import type { DocumentFile } from './files.ts';
import type { Kind } from './kinds.ts';
import { type Section, split } from './passages.ts';

const MOST_FILE_MB = 50;
const MOST_CHARACTERS = 5_000_000;

export type Reading = { text: string; passages: Section[] } | { fault: string };

/** Each library is loaded only for a file that needs it. */
const READERS: Record<Kind, (bytes: Buffer) => Promise<Section[]>> = {
  pdf: async (bytes) => (await import('./formats/pdf.ts')).readPdf(bytes),
  docx: async (bytes) => (await import('./formats/docx.ts')).readDocx(bytes),
  html: async (bytes) => (await import('./formats/html.ts')).readHtml(decoded(bytes)),
  markdown: async (bytes) => (await import('./formats/markdown.ts')).readMarkdown(decoded(bytes)),
  table: async (bytes) => (await import('./formats/table.ts')).readTable(decoded(bytes)),
  text: async (bytes) => [{ text: decoded(bytes) }],
};

parentPort?.on('message', async (file: DocumentFile) => {
  const reading = await read(file).catch((error) => ({
    fault:
      error instanceof CompereError
        ? explain(error)
        : `it is damaged, or not what its name says (${messageOf(error)}). Save it again.`,
  }));
  parentPort?.postMessage(reading satisfies Reading);
});

async function read({ path, kind }: DocumentFile): Promise<Reading> {
  if ((await stat(path)).size > MOST_FILE_MB * 1e6) {
    throw usageError(`it is larger than ${MOST_FILE_MB} MB.`, 'Split it, or take out its pictures.');
  }
  const bytes = await readFile(path).catch((error) => {
    throw usageError(`${messageOf(error)}.`, 'Check its permissions.');
  });
  const sections = (await READERS[kind](bytes)).filter((section) => section.text.trim());
  const text = sections.map(({ place, text }) => (place ? `[${place}]\n${text}` : text)).join('\n\n');
  if (!text) throw usageError('it has no text.', 'Fill it in, or remove it.');
  if (text.length > MOST_CHARACTERS) {
    throw usageError(`it has more than ${MOST_CHARACTERS / 1e6} million characters.`, 'Shorten it.');
  }
  return { text, passages: sections.flatMap(split) };
}

function decoded(bytes: Buffer): string {
  if (!isUtf8(bytes) || bytes.includes(0)) throw usageError('it is not UTF-8 text.', 'Save it as UTF-8.');
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
}
