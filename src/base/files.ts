import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** The bytes of a file or a pipe, or undefined if there are more than `most`. */
export async function readAtMost(path: string, most: number): Promise<Buffer | undefined> {
  const found = await stat(path);
  if (found.size > most) return undefined;
  const bytes = await (found.isFile() ? readFile(path) : buffer(createReadStream(path, { end: most })));
  return bytes.length > most ? undefined : bytes;
}

/** The text of a file in UTF-8, or in UTF-16 with its byte-order mark. Undefined for any other. */
export function decodeText(bytes: Uint8Array): string | undefined {
  const text = legacyHookDecode(bytes);
  const isGarbled = text.includes('\0') || (text.includes('\uFFFD') && !isUtf8(bytes));
  // To the YAML parser a lone CR ends no comment, so one comment would swallow the file.
  return isGarbled ? undefined : text.replace(/\r(?!\n)/g, '\n');
}
