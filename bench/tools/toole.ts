// How often the right tool is offered, on ToolE: data from MetaTool by Yue Huang and others (arXiv 2310.03128, MIT).
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assetContext } from '../../src/assets/context.ts';
import { collect } from '../../src/base/flow.ts';
import { progressBars } from '../../src/cli/progress.ts';
import { outboundFetch } from '../../src/network/fetch.ts';
import { outboundSocket } from '../../src/network/socket.ts';
import type { Engine, Offer } from '../../src/reasoning/engine.ts';
import type { Message, OfferedTool } from '../../src/reasoning/model.ts';
import { Library } from '../../src/retrieval/library.ts';
import { TIGHT_LIMITS, type ToolLimits, usualLimits } from '../../src/retrieval/tools/limits.ts';
import { Shortlist } from '../../src/retrieval/tools/shortlist.ts';
import { createLibrary } from '../../src/runtime/retrieval.ts';
import { median, quantile } from '../base/statistics.ts';

const TIMED_TOOLS = 1000;
const TIMED_TURNS = 200;

interface Request {
  query: string;
  tool: string;
}

const [folder, only] = process.argv.slice(2);
if (!folder) {
  console.error('Usage: npx tsx bench/tools/toole.ts FOLDER [recall|time]');
  process.exit(2);
}
const read = (file: string) => readFileSync(join(folder, file), 'utf8');
const requests: Request[] = read('queries.jsonl')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const toolsOf = (server: string): OfferedTool[] =>
  Object.entries<string>(JSON.parse(read('tools.json'))).map(([name, description]) => ({
    name: `${server}/${name}`,
    description,
    inputSchema: { type: 'object' },
  }));

const { signal } = new AbortController();
const assets = assetContext({
  env: process.env,
  fetch: outboundFetch,
  openSocket: outboundSocket,
  warn: console.error,
  task: progressBars(process.stderr),
  signal,
});
const library = createLibrary(assets);
const usual = usualLimits(100_000);

if (only !== 'time') {
  const wordsAlone = new Library({ ...assets, warn() {} }, () => Promise.reject(new Error('No model.')));
  console.log('The right tool is offered: even rows (tuned on), odd rows (held out), all');
  await recall('Each request opens a conversation', library, usual, false);
  await recall('All in one conversation', library, usual, true);
  await recall("The embedded model's limits", library, TIGHT_LIMITS, false);
  await recall('Words alone', wordsAlone, usual, false);
}
if (only !== 'recall') await time();
await library.close();

/** A conversation whose engine only looks at its offer. Returns the way to take a turn. */
function converse(tools: OfferedTool[], library: Library, limits: ToolLimits) {
  const search = { name: 'compere/search_tools', description: '', inputSchema: {} };
  const whole: Offer = { tools: [...tools, search], instructions: [], unavailable: [] };
  const catalogue = async () => whole;
  const messages: Message[] = [];
  let offer = whole;
  const looker: Engine = {
    async *reply({ tools }) {
      offer = await tools.offer();
      yield { type: 'round_end' };
    },
    async preload() {},
  };
  const engine = new Shortlist({ library, limits, catalogue }).around(looker);
  const start = () => Promise.reject(new Error('No tool is called here.'));
  return async (text: string) => {
    messages.push({ role: 'user', text });
    await collect(engine.reply({ messages: () => messages, tools: { offer: catalogue, start } }, signal));
    return offer.tools;
  };
}

async function recall(title: string, library: Library, limits: ToolLimits, isOneConversation: boolean) {
  const tools = toolsOf('plugins');
  const shared = converse(tools, library, limits);
  const hits: boolean[] = [];
  // The rows are grouped by tool. A stride makes each turn a change of subject.
  for (let turn = 0; turn < requests.length; turn++) {
    const row = (turn * 7919) % requests.length;
    const { query, tool } = requests[row]!;
    const offered = await (isOneConversation ? shared : converse(tools, library, limits))(query);
    if (offered.length > limits.offer.count) throw new Error(`${offered.length} tools were offered.`);
    hits[row] = offered.some(({ name }) => name === `plugins/${tool}`);
  }
  const share = (rows: boolean[]) => `${((100 * rows.filter(Boolean).length) / rows.length).toFixed(1)}%`;
  const halves = [0, 1].map((half) => hits.filter((_, row) => row % 2 === half));
  console.log(`  ${title.padEnd(36)}${[...halves, hits].map(share).join('  ')}`);
}

/** The same tools under several servers' names. CPU time includes the model's thread. */
async function time() {
  const servers = ['north', 'south', 'east', 'west', 'inner', 'outer'];
  const tools = servers.flatMap(toolsOf).slice(0, TIMED_TOOLS);
  const later = converse(tools, library, usual);
  await later('Hello.');
  console.log(`Choosing among ${tools.length} tools, in ms: median, 95th percentile`);
  for (const [half, title] of ['First turn', 'Later turn'].entries()) {
    const times = { wall: [] as number[], CPU: [] as number[] };
    for (let turn = 0; turn < TIMED_TURNS; turn++) {
      const take = half === 0 ? converse(tools, library, usual) : later;
      // As at the start of a real conversation, the catalogue is read before anyone speaks.
      if (half === 0) await take('');
      const [started, used] = [performance.now(), process.cpuUsage()];
      await take(requests[(5 * turn + half) % requests.length]!.query);
      const { user, system } = process.cpuUsage(used);
      times.wall.push(performance.now() - started);
      times.CPU.push((user + system) / 1000);
    }
    const figures = Object.entries(times).map(([name, values]) => {
      return `${name} ${median(values).toFixed(1)}, ${quantile(values, 0.95).toFixed(1)}`;
    });
    console.log(`  ${title}: ${figures.join('; ')}`);
  }
}
