import { extractText, getDocumentProxy } from 'unpdf';
import { usageError } from '../../../base/errors.ts';
import type { Section } from '../passages.ts';

export async function readPdf(bytes: Buffer): Promise<Section[]> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((error) => {
    if (error?.name !== 'PasswordException') throw error;
    throw usageError('it is encrypted.', 'Save a copy with no password.');
  });
  const { text: pages } = await extractText(pdf).finally(() => pdf.loadingTask.destroy());
  if (!pages.some((page) => page.trim())) {
    throw usageError('it has no text, so it may be a scan.', 'Run it through OCR first.');
  }
  // A line that goes on in lower case was only wrapped.
  return pages.map((page, at) => ({ place: `page ${at + 1}`, text: page.replace(/\n(?=\p{Ll})/gu, ' ') }));
}
