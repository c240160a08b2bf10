// Holds each folder of `src/` to the folders that it may import, so that data flows one way.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';

const STAGES = 'hearing speech reasoning';
const CONVERSATION = `protocol config store language ${STAGES} turn history tools sandbox retrieval`;
const RUNTIME = `${CONVERSATION} assets network faces evals providers conversation`;

/**
 * Every folder may also import `base`, except that `protocol` is shared with the browser and stands alone.
 * @type {Record<string, string>}
 */
const ALLOWED = {
  base: '',
  protocol: '',
  assets: '',
  reasoning: '',
  sandbox: '',
  network: 'assets',
  language: 'protocol',
  store: 'protocol',
  hearing: 'protocol',
  speech: 'protocol language',
  turn: 'protocol language',
  config: 'protocol language',
  faces: 'protocol assets store',
  history: 'protocol store reasoning',
  tools: 'protocol config store reasoning history',
  retrieval: 'protocol assets reasoning tools',
  evals: 'protocol config reasoning tools',
  providers: `protocol config assets language ${STAGES} retrieval`,
  video: 'protocol assets store hearing speech faces providers',
  conversation: CONVERSATION,
  runtime: RUNTIME,
  agents: 'protocol config store faces retrieval runtime',
  sessions: 'protocol config store reasoning history tools conversation runtime agents',
  cluster: 'protocol config store faces history conversation runtime agents sessions',
  server:
    'protocol config store assets speech history conversation providers faces video retrieval runtime agents sessions cluster',
};

for (const file of readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((name) =>
  name.endsWith('.ts'),
)) {
  const [folder = ''] = file.split(sep);
  // These two are the ways in, and may use everything.
  if (folder === 'cli' || folder === 'index.ts') continue;
  const allowed = [folder, folder !== 'protocol' && 'base', ...(ALLOWED[folder]?.split(' ') ?? [])];
  for (const [, path = ''] of readFileSync(join('src', file), 'utf8').matchAll(
    /(?:from |import\()'(\.[^']+)'/g,
  )) {
    const [target = ''] = join(dirname(file), path).split(sep);
    if (allowed.includes(target)) continue;
    console.error(`src/${file} imports ${path}, but ${folder}/ may not import ${target}/.`);
    process.exitCode = 1;
  }
}
