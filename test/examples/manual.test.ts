import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/base/package.ts';
import { program } from '../../src/cli/program.ts';

const docs = readdirSync(packageFile('docs')).filter((name) => name.endsWith('.md'));
const pages = ['README.md', 'CHANGELOG.md', ...docs.map((name) => `docs/${name}`)];
const read = (page: string) => readFileSync(packageFile(page), 'utf8');

const anchorsIn = (page: string) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading!
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link in the manual leads somewhere, and the README lists every page', () => {
  const broken = pages.flatMap((page) =>
    [
      ...read(page)
        .replace(/`.*?`/g, '')
        .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g),
    ].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(packageFile(target)) && (!anchor || anchorsIn(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
  expect(docs.filter((name) => !read('README.md').includes(`docs/${name}`))).toEqual([]);
});

test("every command in the manual's examples exists, with its flags", () => {
  const lines = pages.flatMap((page) => [
    ...read(page).matchAll(/^(?:npx )?compere (.*?)(?: -- .*| +#.*)?$/gm),
  ]);
  const wrong = lines.flatMap(([line, rest]) => {
    const words = rest!.replace(/'.*?'|".*?"/g, 'TEXT').split(/ +/);
    let command: any = program();
    while (command?.commands.length) {
      const name = words.shift();
      command = command.commands.find((child: any) => child.name() === name);
    }
    const flags = command?.options.flatMap(({ short, long }: any) => [short, long]);
    return flags && words.every((word) => !word.startsWith('-') || flags.includes(word)) ? [] : line;
  });
  expect([wrong, lines.length > 20]).toEqual([[], true]);
});
