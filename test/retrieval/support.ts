import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { afterAll, beforeAll } from 'vitest';
import { loadEmbedder } from '../../src/providers/embeddings/index.ts';
import type { Embedder } from '../../src/retrieval/embedder.ts';
import { Library } from '../../src/retrieval/library.ts';
import { testAssets } from '../support/assets.ts';
import { scratchFolder } from '../support/scratch.ts';
import { talk } from '../support/talk.ts';

/** Loads the real model once for a file's tests. Returns the way to make a library on it, with a new cache. */
export function libraries() {
  let model: Embedder;
  beforeAll(async () => {
    model = await loadEmbedder(testAssets());
  });
  afterAll(() => model.close());

  return ({ cache = scratchFolder(), load }: any = {}) => {
    const seen = { loads: 0, embedded: [] as string[], tasks: [] as string[], warnings: [] as string[] };
    const assets = testAssets({
      cache,
      warn: (message) => void seen.warnings.push(message),
      task(label) {
        seen.tasks.push(label);
        return { update() {}, end() {} };
      },
    });
    const embed: Embedder['embed'] = (text, ...rest) => {
      seen.embedded.push(text);
      return model.embed(text, ...rest);
    };
    const library = new Library(assets, async () => {
      seen.loads++;
      return load ? load() : { ...model, embed };
    });
    return { library, seen, cache };
  };
}

/** A conversation that uses `library`. `ask` takes a whole turn. */
export async function talkWith(library: Library, script: any, options: any = {}) {
  const t = await talk(script, { sound: false, library, ...options });
  return {
    ...t,
    async ask(text: string) {
      await t.type(text);
      await t.conversation.waiting();
    },
    offered: (round = -1): string[] => t.model.prompts.at(round).tools.map(({ name }: any) => name),
  };
}

export function folderOf(files: Record<string, string | Uint8Array>, folder = scratchFolder()) {
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

/** The lines of each page. A locked one needs a password. */
export function pdf(pages: string[], { isLocked = false } = {}) {
  const font = '<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>';
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, i) => `${3 + 2 * i} 0 R`).join(' ')}] >>`,
    ...pages.flatMap((text, i) => {
      const stream = `BT /F 9 Tf 12 TL 20 700 Td (${text.replaceAll('\n', ")' (")})' ET`;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources ${font} /Contents ${4 + 2 * i} 0 R >>`,
        `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [i, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${i + 1} 0 obj\n${object}\nendobj\n`;
  }
  const key = `<${'ab'.repeat(32)}>`;
  const lock = `/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >> /ID [<00> <00>]`;
  const trailer = `<< /Size ${objects.length + 1} /Root 1 0 R ${isLocked ? lock : ''} >>`;
  return `${file}${table}trailer\n${trailer}\nstartxref\n${file.length}\n%%EOF`;
}

export function docx(heading: string, text: string, cells: string[] = []) {
  const paragraph = (words: string, style = '') => `<w:p>${style}<w:r><w:t>${words}</w:t></w:r></w:p>`;
  const body = [
    paragraph(heading, '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>'),
    paragraph(text),
    `<w:tbl><w:tr>${cells.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join('')}</w:tr></w:tbl>`,
  ];
  const namespace = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';
  const xml = `<w:document xmlns:w="${namespace}"><w:body>${body.join('')}</w:body></w:document>`;
  return zipSync({ 'word/document.xml': strToU8(xml) });
}
