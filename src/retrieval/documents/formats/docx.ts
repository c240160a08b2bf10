import { unzipSync } from 'fflate';
import mammoth from 'mammoth';
import { usageError } from '../../../base/errors.ts';
import type { Section } from '../passages.ts';
import { readHtml } from './html.ts';

const MOST_XML_MB = 100;
/** How Office's older container begins. It holds both .doc files and encrypted .docx files. */
const COMPOUND_FILE = 'd0cf11e0';

export async function readDocx(buffer: Buffer): Promise<Section[]> {
  if (buffer.toString('hex', 0, 4) === COMPOUND_FILE) {
    throw usageError('it is encrypted, or in the old .doc format.', 'Save it as .docx with no password.');
  }
  let unpacked = 0;
  unzipSync(buffer, {
    filter({ name, originalSize }) {
      if (!name.includes('/media/')) unpacked += originalSize;
      return false;
    },
  });
  if (unpacked > MOST_XML_MB * 1e6) throw usageError(`it unpacks to over ${MOST_XML_MB} MB.`, 'Split it.');
  const convertImage = mammoth.images.imgElement(async () => ({ src: '' }));
  // A document may link to files, and may bring rules of its own for how it is converted.
  const options = { convertImage, externalFileAccess: false, includeEmbeddedStyleMap: false };
  return readHtml((await mammoth.convertToHtml({ buffer }, options)).value);
}
