import { dirname } from 'node:path';
import { deflateSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { writeWav } from '../../src/speech/wav.ts';
import { loadSharp, makeModel } from '../faces/support.ts';
import { folderOf, pdf } from '../retrieval/support.ts';
import { obedientModel } from '../support/model-server.ts';
import { expectRefusal, fileOf, runCapped, times } from './support.ts';

type Row = [what: string, make: () => any, cause: string | RegExp];

describe('a config file', () => {
  const aliases = `a0: &a0 [x]\n${times(20, (n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]\n`)}`;
  const entry = (rest: string) => `interactive_profiles:\n default:\n  tools:\n  - ${rest}`;
  test.each<Row>([
    ['of 5 GB', () => 5e9, 'larger than 1 MB'],
    ['of brackets', () => '['.repeat(1e6), '100000 keys and values'],
    ['of fewer brackets', () => '['.repeat(99_000), 'nested'],
    ['of dashes', () => '- '.repeat(99_000), 'nested'],
    ['of aliases', () => aliases, 'fewer aliases'],
    ['of one alias, often', () => `a: &a x\nb: [${'*a,'.repeat(300_000)}]`, 'keys and values'],
    ['of 49,000 keys', () => `${times(49_000, (n) => `k${n}: 1\n`)}k0: 1`, 'twice'],
    ['of 99,000 items', () => `[${'1,'.repeat(99_000)}]`, 'not a set'],
    ['with a long URL', () => entry(`url: https://a.test/${'a'.repeat(9000)}`), '8192'],
    ['with a long time-out', () => entry('{ command: a, timeout: 1e9 }'), '86400'],
  ])('%s', (_, make, cause) => expectRefusal(['tools', 'list', '--config', fileOf('c.yml', make())], cause));

  test.each<Row>([
    ['of brackets', () => '['.repeat(1e6), 'nested'],
    ['of 400,000 numbers', () => `{"servers": {"a": {"args": [${'1,'.repeat(400_000)}]}}}`, 'neither'],
    [
      'of 80,000 unknown keys',
      () => `{"mcp_servers": [{${times(80_000, (n) => `"k${n}":1,`)}}]}`,
      'known key',
    ],
  ])('in JSON, %s', (_, make, cause) => {
    const text = make();
    const flag = text.includes('"servers"') ? '--mcp-config' : '--settings';
    return expectRefusal(['tools', 'list', flag, fileOf('c.json', text)], cause);
  });

  test('in JSON, of 80,000 keys that are only warned of', () => {
    const file = fileOf('c.json', `{${times(80_000, (n) => `"k${n}":1,\n`)} "tools": 1}`);
    return expectRefusal(['tools', 'list', '--settings', file], '100 unknown keys');
  });

  test('that never ends', () => expectRefusal(['eval', '/dev/zero'], 'larger than 1 MB'));
});

describe('a document', () => {
  const refused = async (path: string, cause: string | RegExp) =>
    expectRefusal(['chat', '--tools', '[]', ...(await obedientModel()).flags, '--document', path], cause);
  const word = (xml: Uint8Array) => Buffer.from(zipSync({ 'word/document.xml': xml }, { level: 1 }));

  /** 1.2 GB of spaces, packed twice into a few kilobytes. */
  function swellingPdf() {
    const stream = deflateSync(deflateSync(Buffer.alloc(1.2e9, ' '), { level: 1 })).toString('hex');
    const filters = '/Filter [/ASCIIHexDecode /FlateDecode /FlateDecode]';
    const object = `<< /Length ${stream.length} ${filters} >>\nstream\n${stream}\nendstream`;
    return pdf(['']).replace(/<< \/Length.*endstream/s, object);
  }

  /** Its directory says that it unpacks to one kilobyte. */
  function understatedWord() {
    const file = word(Buffer.alloc(1.2e9, ' '));
    file.writeUInt32LE(1000, file.lastIndexOf('PK\x01\x02') + 24);
    return file;
  }

  test.each<Row>([
    ['huge.pdf', () => 5e9, 'larger than 50 MB'],
    ['swelling.pdf', swellingPdf, '1000 MB'],
    ['swelling.docx', () => word(Buffer.alloc(101e6, ' ')), 'unpacks to over 100 MB'],
    ['understated.docx', understatedWord, /1000 MB|damaged/],
    ['long.txt', () => 'word '.repeat(9e6), '5 million characters'],
    ['long.csv', () => 'a,b\n'.repeat(12e6), '5 million characters'],
    ['rows.csv', () => 'a,b\n'.repeat(200_000), /20000 passages/],
    ['wide.csv', () => `${'a'.repeat(1e6)},b\n${'1,2\n'.repeat(5000)}`, /5 million characters|1000 MB/],
    ['headings.md', () => '# a\nb\n'.repeat(200_000), '20000 passages'],
    ['deep.html', () => '<div>'.repeat(1e6), '5000 deep'],
  ])('%s', (name, make, cause) => refused(fileOf(name, make()), cause));

  test('among 2,001', () => {
    const files = Array.from({ length: 2001 }, (_, n) => [`${n}.txt`, 'Text.']);
    return refused(folderOf(Object.fromEntries(files)), 'more than 2000 documents');
  });

  test('among 50,001 other files', () => {
    const files = Array.from({ length: 50_001 }, (_, n) => [`${n}.png`, '']);
    return refused(folderOf(Object.fromEntries(files), dirname(fileOf('a.txt', 'Text.'))), 'more than 50000');
  });

  test.each([
    ['word.txt', 'a'.repeat(4.9e6)],
    ['spaces.md', `# a${' '.repeat(2e6)}b${' #'.repeat(1e6)}c\nText.`],
  ])('%s, just within the limits, is read', async (name, text) => {
    const flags = ['--tools', '[]', ...(await obedientModel()).flags, '--document', fileOf(name, text)];
    expect((await runCapped(['chat', ...flags], 'Hello\n')).code).toBe(0);
  });
});

describe('audio', () => {
  const edited = (at: number, value: number) => {
    const file = Buffer.from(writeWav(new Int16Array(1000), 16_000));
    file.writeUInt16LE(value, at);
    return file;
  };
  test.each<Row>([
    ['of 5 GB', () => 5e9, 'larger than 2 GB'],
    ['of 121 minutes', () => writeWav(new Int16Array(121 * 60 * 4000), 4000), 'longer than 120 minutes'],
    ['at 1 Hz', () => edited(24, 1), 'sample rate'],
    ['in 65,535 channels', () => edited(22, 65_535), '65535 channels'],
    ['of empty chunks', () => Buffer.concat([Buffer.from('RIFF....WAVE'), Buffer.alloc(2e8)]), 'damaged'],
  ])('%s', (_, make, cause) => expectRefusal(['speech', 'stt', '-a', fileOf('a.wav', make())], cause));
});

describe('a face', () => {
  const model = (edit: (gltf: any) => unknown) => () => makeModel('oculus', edit);
  test.each<Row>([
    ['of 5 GB', () => 5e9, 'larger than 100 MB'],
    ['with a long description', model((g) => (g.extras = 'a'.repeat(17e6))), '16 MB'],
    ['of 5 million nodes', model((g) => (g.nodes = Array(5e6).fill({}))), '500000 values'],
    ['of 490,000 damaged nodes', model((g) => (g.nodes = Array(490_000).fill(0))), 'damaged'],
    ['of a billion vertices', model((g) => (g.accessors[0].count = 1e9)), 'vertices'],
  ])('model %s', (_, make, cause) => expectRefusal(['avatar', 'add', fileOf('a.glb', make())], cause));

  const blank = async (side: number) =>
    (await loadSharp())({
      create: { width: side, height: side, channels: 3, background: '#fff' },
      limitInputPixels: false,
    });
  test.each<Row>([
    ['of 5 GB', () => 5e9, 'larger than 50 MB'],
    ['of 225 megapixels', async () => (await blank(15_000)).jpeg().toBuffer(), '210 megapixels'],
    ['interlaced', async () => (await blank(8000)).png({ progressive: true }).toBuffer(), '50 megapixels'],
    ['just within the limit', async () => (await blank(14_400)).jpeg().toBuffer(), 'No face'],
  ])('photo %s', async (_, make, cause) =>
    expectRefusal(['avatar', 'build', '--name', 'Ada', '--image', fileOf('a.jpg', await make())], cause),
  );
});
