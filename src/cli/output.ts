import { writeFile } from 'node:fs/promises';
import { stripVTControlCharacters } from 'node:util';
import { isDiskFull } from '../assets/disk.ts';
import { CompereError, messageOf, usageError } from '../base/errors.ts';

export interface OutputOptions {
  json?: boolean;
}

/** A command's result: `data` under `--json`, and otherwise the text for people. */
export function print({ json }: OutputOptions, data: unknown, text: string): void {
  if (json) printJson(data);
  else if (text) process.stdout.write(`${plain(text)}\n`);
}

export function printJson(data: unknown): void {
  process.stdout.write(`${JSON.stringify(data)}\n`);
}

let noteWriter: ((line: string) => void) | undefined;

/** For progress bars, which would draw over a line written straight to stderr. Undefined undoes it. */
export function writeNotesWith(writer: typeof noteWriter): void {
  noteWriter = writer;
}

export function printNote(message: string): void {
  const line = `${plain(message)}\n`;
  if (noteWriter) noteWriter(line);
  else process.stderr.write(line);
}

export function printWarning(message: string): void {
  printNote(`Warning: ${message}`);
}

export function printError(message: string): void {
  printNote(`Error: ${message}`);
}

export function saveFile(flag: string, file: string, data: string | Uint8Array): Promise<void> {
  return writeFile(file, data).catch((error) => {
    const message = `Cannot write ${file}: ${messageOf(error)}.`;
    if (!isDiskFull(error)) throw usageError(message, `Give ${flag} a path in a writable folder.`);
    throw new CompereError('failed', message, { remedy: `Free some space, or give ${flag} another disk.` });
  });
}

/** Rows in columns. The first row is the heading. */
export function table(rows: string[][]): string {
  const cells = rows.map((row) => row.map((cell) => cell.replace(/\s+/g, ' ')));
  const widths = cells[0]?.map((_, i) =>
    cells.reduce((width, row) => Math.max(width, row[i]?.length ?? 0), 0),
  );
  return cells
    .map((row) =>
      row
        .map((cell, i) => cell.padEnd(widths?.[i] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** Text from models and tools must not drive the terminal. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, '');
}
