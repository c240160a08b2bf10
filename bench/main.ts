import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError } from 'commander';
import { messageOf } from '../src/base/errors.ts';
import { startScript } from './base/program.ts';
import { now } from './base/time.ts';
import { Bench, type Options } from './measures/bench.ts';
import { MEASURES } from './measures/index.ts';
import { asJson, asText, type Row, rowOf } from './report.ts';
import { loadCorpus } from './script/corpus.ts';

const PROFILES = fileURLToPath(new URL('profiles', import.meta.url));
const NAMES = Object.keys(MEASURES);

function toNames(list: string): string[] {
  const names = list.split(',');
  if (names.every((name) => NAMES.includes(name))) return names;
  throw new InvalidArgumentError(`The measures are ${NAMES.join(', ')}.`);
}

function toCount(value: string): number {
  if (/^[1-9]\d*$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a whole number above 0.');
}

const toCounts = (list: string) => list.split(',').map(toCount);

async function measure(bench: Bench, name: string): Promise<Row> {
  const [start, { unit, run }] = [now(), MEASURES[name]!];
  try {
    const row = rowOf(name, MEASURES[name]!, await run(bench));
    console.error(`${name} took ${Math.round((now() - start) / 1000)} s.`);
    return row;
  } catch (error) {
    console.error(`${name} failed: ${messageOf(error)}`);
    await bench.stopServers();
    return { measure: name, unit, compere: null, peer: null, figures: [], error: messageOf(error) };
  }
}

const options = new Command('npm run bench --')
  .description('Measures Compere beside its peers.')
  .option('--json', 'print only an array of {measure, unit, compere, peer}')
  .option('--only <measures>', 'the measures to take, separated by commas', toNames, NAMES)
  .option('--turns <count>', 'turns for each side in each measure', toCount, 30)
  .option('--at-once <count>', 'conversations that share those turns', toCount, 10)
  .option('--sessions <counts>', 'the rising sizes at which to try capacity', toCounts, [200, 250, 300, 350])
  .option('--database-url <url>', 'a spare PostgreSQL database for Compere, in place of SQLite')
  .option('--profile', "save CPU profiles of Compere's process")
  .parse()
  .opts<Options & { json?: true; only: string[]; profile?: true }>();

// Leaving by `exit` ends the servers too.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

const corpus = await loadCorpus();
const providers = await startScript('providers/main.ts');
const bench = new Bench({ ...options, profiles: options.profile && PROFILES }, corpus, providers);
const rows: Row[] = [];
for (const name of options.only) rows.push(await measure(bench, name));
await bench.stopServers();
await providers.stop();

if (options.profile) console.error(`The CPU profiles are in ${PROFILES}.`);
const report = options.json ? asJson(rows) : asText(rows);
process.stdout.write(`${report}\n`, () => process.exit(rows.some(({ error }) => error) ? 1 : 0));
