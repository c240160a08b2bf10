import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { CompereError } from '../../src/base/errors.ts';
import { readGlb } from '../../src/faces/glb.ts';
import { deleteFace, findFace, importedFaces } from '../../src/faces/library.ts';
import { addModel } from '../../src/faces/model.ts';
import { readSource } from '../../src/faces/source.ts';
import { diskFolders } from '../../src/store/folders.ts';
import { testAssets } from '../support/assets.ts';
import { runCli } from '../support/cli.ts';
import { testServer } from '../support/host.ts';
import { scratchFolder } from '../support/scratch.ts';
import { makeModel, scratchFile } from './support.ts';

const add = (home: string, model: Uint8Array | string, name = 'Ada') =>
  addModel(diskFolders(home), { source: scratchFile('model.glb', model), name }, testAssets());

describe('adding a model', () => {
  it.each([
    ['oculus', 'oculus'],
    ['arkit', 'arkit'],
    ['valid', 'valid'],
    ['vrm0', 'vrm'],
    ['vrm1', 'vrm'],
  ] as const)('knows the shapes of %s', async (kind, shapes) => {
    const home = scratchFolder();
    expect(await add(home, makeModel(kind))).toEqual({ id: 'ada', name: 'Ada', kind: 'model', shapes });
    expect(readFileSync(join(home, 'avatars/ada/model.glb'))).toEqual(makeModel(kind));
  });

  const edited = (edit: (gltf: any) => unknown) => makeModel('oculus', edit);
  it.each([
    [/no mouth shapes.*such as Wink/, edited((g) => (g.meshes[2].extras.targetNames = ['Wink']))],
    [/no named shapes/, edited((g) => delete g.meshes[2].primitives[0].targets)],
    [/no mouth shapes/, makeModel('vrm1', (g) => (g.extensions.VRMC_vrm.expressions.preset.aa = {}))],
    [/outside.*skin\.png/, edited((g) => (g.images = [{ uri: 'skin.png' }]))],
    [/outside.*body\.bin/, edited((g) => (g.buffers[0].uri = 'body.bin'))],
    [/Draco/, edited((g) => (g.extensionsUsed = ['KHR_draco_mesh_compression']))],
    [/KTX2/, edited((g) => (g.extensionsRequired = ['KHR_texture_basisu']))],
    [/ACME_magic/, edited((g) => (g.extensionsRequired = ['ACME_magic']))],
    [/limit is 1000000/, edited((g) => (g.accessors[0].count = 2e6))],
    [/damaged: its accessors/, edited((g) => (g.accessors[0].count = -1))],
    [/damaged: its nodes.0/, edited((g) => (g.nodes = Array(200_000).fill(0)))],
    [/500000 values/, edited((g) => (g.nodes = Array(500_000).fill(0)))],
    [
      /two descriptions/,
      Buffer.from(makeModel('oculus').toString('latin1').replace('BIN\0', 'JSON'), 'latin1'),
    ],
    [/cut short/, makeModel('oculus').subarray(0, -10)],
    [/damaged: its meshes/, edited((g) => (g.meshes = 3))],
    [/not a GLB/, '{"asset": {"version": "2.0"}}'],
  ])('refuses with %s, and keeps nothing', async (reason, model) => {
    const home = scratchFolder();
    await expect(add(home, model)).rejects.toMatchObject({
      code: 'usage',
      message: expect.stringMatching(reason),
    });
    expect(readdirSync(home)).toEqual([]);
  });

  it('explains any damage to a file', () => {
    const whole = makeModel('vrm1');
    const property = fc.property(fc.nat(whole.length - 1), fc.nat(255), (at, byte) => {
      try {
        readGlb(Buffer.from(whole).fill(byte, at, at + 1));
        return true;
      } catch (error) {
        return error instanceof CompereError;
      }
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('downloads from a URL, stops at the size limit, and keeps its query out of errors', async () => {
    const server = createServer((request, response) => {
      if (request.url === '/ada.glb') return response.end(makeModel('arkit'));
      if (request.url === '/endless') return response.write(Buffer.alloc(1_100_000));
      response.writeHead(403).end();
    }).listen(0, '127.0.0.1');
    onTestFinished(() => server.close().closeAllConnections());
    await once(server, 'listening');
    const url = `http://127.0.0.1:${(server.address() as any).port}`;

    expect((await runCli(['avatar', 'add', `${url}/ada.glb`, '--json'])).events[0].data.id).toBe('ada');
    await expect(readSource(`${url}/endless`, 1, testAssets())).rejects.toThrow('larger than 1 MB');
    await expect(readSource(`${url}/a?key=secret`, 1, testAssets())).rejects.toThrow(`${url}/a: HTTP 403`);
  });
});

describe('the library', () => {
  it('makes a folder name of any name', async () => {
    const home = scratchFolder();
    for (const name of ['Zoë O’Neil', '../../up', 'さくら', 'ひなた'])
      await add(home, makeModel('arkit'), name);
    expect((await importedFaces(diskFolders(home))).map(({ id }) => id)).toEqual(
      expect.arrayContaining(['up', 'zoe-o-neil']),
    );
    expect(await importedFaces(diskFolders(home))).toHaveLength(4);
    await deleteFace(diskFolders(home), 'さくら');
    expect(readdirSync(join(home, 'avatars'))).toHaveLength(3);
  });

  it('gives a name to only one of two who ask at once, and never a built-in one', async () => {
    const home = scratchFolder();
    const results = await Promise.allSettled([add(home, makeModel('arkit')), add(home, makeModel('valid'))]);
    expect(results.flatMap((result: any) => result.reason?.message ?? [])).toEqual([
      'There is already an avatar "ada".',
    ]);
    expect(readdirSync(join(home, 'avatars'))).toEqual(['ada']);
    await expect(add(home, makeModel('arkit'), 'Maya')).rejects.toThrow('built-in');
    await expect(add(home, makeModel('arkit'), ' ')).rejects.toThrow('A name must');
    await expect(deleteFace(diskFolders(home), 'maya')).rejects.toThrow('built-in');
    await expect(deleteFace(diskFolders(home), '..')).rejects.toThrow('no avatar');
  });

  it('opens format 1, and passes over a newer or damaged face with a warning', async () => {
    const home = scratchFolder();
    const stored = { old: '{"version":1,"name":"Old","kind":"photo"}', next: '{"version":3}', torn: '{' };
    for (const [id, manifest] of Object.entries(stored)) {
      mkdirSync(join(home, 'avatars', id), { recursive: true });
      writeFileSync(join(home, 'avatars', id, 'face.json'), manifest);
    }
    const warnings: string[] = [];
    expect(await importedFaces(diskFolders(home), (text) => warnings.push(text))).toEqual([
      { id: 'old', name: 'Old', kind: 'photo' },
    ]);
    expect(warnings).toHaveLength(2);
    await expect(findFace(diskFolders(home), 'next')).rejects.toThrow('newer Compere');
    expect(await deleteFace(diskFolders(home), 'torn')).toBe('torn');
  });
});

it('adds, lists, chooses and deletes from the command line', { timeout: 60_000 }, async () => {
  const env = { COMPERE_HOME: scratchFolder() };
  const run = (...args: string[]) => runCli(args, { env });
  const added = await run('avatar', 'add', scratchFile('a.vrm', makeModel('vrm1')), '--name', 'Ada L');
  expect(added.stdout).toContain('--avatar ada-l');
  expect((await run('avatar', 'list', '--json')).events[0].data[3]).toMatchObject({
    id: 'ada-l',
    kind: 'model',
  });
  expect((await run('tools', 'list', '--tools', '[]', '--avatar', 'Ada L')).code).toBe(0);
  expect((await run('avatar', 'delete', 'ada-l', '--json')).events).toEqual([{ data: { id: 'ada-l' } }]);
  expect(await run('avatar', 'add', 'absent.glb')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('absent.glb'),
  });
});

it("serves a face's files only beneath the link of a conversation that has it", async () => {
  const { url: other, server, host, agent } = await testServer({ agent: { servers: [] } });
  await add(host.home, makeModel('oculus'));
  const { url } = await server.start({ ...agent, avatar: 'ada' }, 'operator');

  const response = await fetch(`${url}/face/model.glb`);
  expect(Buffer.from(await response.arrayBuffer())).toEqual(makeModel('oculus'));
  const headers = { 'if-none-match': response.headers.get('etag')! };
  expect((await fetch(`${url}/face/model.glb`, { headers })).status).toBe(304);
  for (const refused of [
    `${other}/face/model.glb`,
    `${url}x/face/model.glb`,
    `${url}/face/face.json`,
    `${url}/face/photo.jpg`,
  ]) {
    expect((await fetch(refused)).status).toBe(404);
  }
});
