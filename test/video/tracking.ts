import { readFileSync } from 'node:fs';
import { engine } from '../../src/assets/engines.ts';
import { collect } from '../../src/base/flow.ts';
import { loadNetworks, type Networks } from '../../src/faces/portrait/networks.ts';
import { openFootage } from '../../src/video/build/footage.ts';
import { measureSightings } from '../../src/video/build/sightings.ts';
import { watch } from '../../src/video/build/watch.ts';
import { testAssets } from '../support/assets.ts';

let networks: Promise<Networks> | undefined;

/** The face in each frame of a video, as the face mesh finds it in the pixels. */
export async function tracked(path: string) {
  networks ??= engine('portrait', testAssets()).then(loadNetworks);
  const footage = await openFootage(readFileSync(path));
  const frames = await collect(watch(footage, await networks));
  return { footage, frames, sightings: measureSightings(frames, []) };
}
