import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { deserialize, serialize } from 'node:v8';
import { REQUESTS } from './lines.ts';
import { toUtterance } from './recording.ts';
import type { Utterance } from './sound.ts';

/** Every this many utterances, one is human, so that a short run has both kinds. */
const HUMAN_EVERY = 4;

/** The voices vary from one run to the next, so the corpus is kept until this folder's files change. */
function corpusFile(): string {
  const hash = createHash('sha256');
  for (const name of ['corpus', 'human', 'lines', 'recording', 'sound', 'synthetic']) {
    hash.update(readFileSync(new URL(`${name}.ts`, import.meta.url)));
  }
  const name = `corpus-${hash.digest('hex').slice(0, 12)}`;
  return fileURLToPath(new URL(`../node_modules/.cache/${name}`, import.meta.url));
}

/** Everything that the visitor says, made if need be. */
export async function loadCorpus(): Promise<Utterance[]> {
  const file = corpusFile();
  if (!existsSync(file)) {
    console.error("Making the visitor's speech.");
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, serialize(await makeCorpus()));
  }
  return deserialize(readFileSync(file));
}

async function makeCorpus(): Promise<Utterance[]> {
  const human = (await import('./human.ts')).humanRecordings();
  const recordings = await (await import('./synthetic.ts')).syntheticRecordings(REQUESTS);
  for (const [i, recording] of human.entries()) recordings.splice(1 + i * HUMAN_EVERY, 0, recording);
  return recordings.map(toUtterance);
}
