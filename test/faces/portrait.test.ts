import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { buildPortrait } from '../../src/faces/portrait/build.ts';
import { isMouthOpen, PORTRAIT, spot } from '../../src/protocol/landmarks.ts';
import { diskFolders } from '../../src/store/folders.ts';
import { testAssets } from '../support/assets.ts';
import { runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';
import { loadSharp, presenterPicture, scratchFile } from './support.ts';

let sharp: any;
let maya: Buffer;
beforeAll(async () => {
  sharp = await loadSharp();
  maya = await presenterPicture('maya');
}, 600_000);

async function build(photo: Uint8Array | string) {
  const warnings: string[] = [];
  const options = { name: 'Ada', image: scratchFile('photo', photo) };
  await buildPortrait(
    diskFolders(scratchFolder()),
    options,
    testAssets({ warn: (text) => warnings.push(text) }),
  );
  return warnings;
}

it("builds from a phone's sideways photo, upright and without its metadata", {
  timeout: 60_000,
}, async () => {
  const home = scratchFolder();
  const sideways = await sharp(maya).rotate(270).toBuffer();
  const photo = await sharp(sideways)
    .withMetadata({ orientation: 6 })
    .withExifMerge({ IFD0: { Make: 'PrivatePhone' } })
    .jpeg()
    .toBuffer();
  expect(photo.includes('PrivatePhone')).toBe(true);

  const args = ['avatar', 'build', '--name', 'Ada', '--image', scratchFile('a.jpg', photo), '--json'];
  const { events, stderr } = await runCli(args, { env: { COMPERE_HOME: home } });
  expect(stderr).toBe('');
  expect(events).toMatchObject([{ data: { id: 'ada', kind: 'photo' } }]);

  const folder = join(home, 'avatars/ada');
  expect(readdirSync(folder)).toEqual(['face.json', 'landmarks.json', 'photo.jpg']);
  const kept = readFileSync(join(folder, 'photo.jpg'));
  const { width, height, exif, xmp, iptc, icc } = await sharp(kept).metadata();
  expect({ width, height, exif, xmp, iptc, icc }).toEqual(PORTRAIT);
  expect(kept.includes('PrivatePhone')).toBe(false);

  // The drawing's lips meet 488 of its 900 units down, in the middle.
  const landmarks = JSON.parse(readFileSync(join(folder, 'landmarks.json'), 'utf8'));
  const [x, y] = spot(landmarks, 'upperLip');
  expect(Math.abs(x - width / 2)).toBeLessThan(25);
  expect(Math.abs(y - (488 / 900) * height)).toBeLessThan(8);
  expect(isMouthOpen(landmarks)).toBe(false);
});

it('warns of an open mouth', async () => {
  const mouth = `<svg xmlns="http://www.w3.org/2000/svg" width="800" height="900"><g transform="rotate(-2.5 400 540)">
    <ellipse cx="400" cy="494" rx="56" ry="36" fill="#b5524c"/><ellipse cx="400" cy="493" rx="46" ry="22" fill="#301012"/>
    <path d="M366 479Q400 464 434 479V486H366Z" fill="#f5efe6"/></g></svg>`;
  const photo = await sharp(maya)
    .composite([{ input: Buffer.from(mouth) }])
    .toBuffer();
  expect(await build(photo)).toEqual([expect.stringContaining('mouth is open')]);
});

it('finds a small face in a large photo, and warns that it will blur', async () => {
  const small = await sharp(maya).resize(320).toBuffer();
  const photo = await sharp(small)
    .extend({ left: 700, right: 200, top: 60, bottom: 400, background: '#dde' })
    .toBuffer();
  expect(await build(photo)).toContainEqual(expect.stringContaining('blurred'));
});

it('refuses a photo with no face, or with several', { timeout: 60_000 }, async () => {
  const shirt = await sharp(maya).extract({ left: 0, top: 650, width: 800, height: 250 }).toBuffer();
  await expect(build(shirt)).rejects.toThrow('No face was found');
  const pair = await sharp([maya, await presenterPicture('amara')], { join: { across: 2 } })
    .png()
    .toBuffer();
  await expect(build(pair)).rejects.toThrow('has 2 faces');
});

it('refuses a small file of very many pixels before it is decoded', async () => {
  const create = { width: 7200, height: 7200, channels: 3, background: '#fff' };
  const photo = await sharp({ create }).png({ compressionLevel: 1 }).toBuffer();
  await expect(build(photo)).rejects.toThrow('more than 50 megapixels');
});

it('refuses what is not a whole photo', async () => {
  await expect(build('<svg xmlns="http://www.w3.org/2000/svg"/>')).rejects.toThrow('not a JPEG');
  await expect(build(maya.subarray(0, 2000))).rejects.toMatchObject({ code: 'usage' });
});
