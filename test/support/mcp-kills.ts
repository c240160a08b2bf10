import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished } from 'vitest';
import { collect } from '../../src/base/flow.ts';
import { openStore } from '../../src/store/store.ts';
import { startCli } from './cli.ts';
import { eventually } from './eventually.ts';
import { isAlive, journalAt, MOCK, MODERN } from './mcp.ts';
import { scratchFolder } from './scratch.ts';

const SERVERS = [
  { kind: 'stdio', script: MOCK },
  { kind: 'Streamable HTTP', script: MOCK, port: 0 },
  { kind: 'SSE', script: MOCK, port: 0, sse: true },
  { kind: 'stdio of 2026', script: MODERN },
  { kind: 'HTTP of 2026', script: MODERN, port: 0 },
];

/** The seed fixes the plan. Servers and victims go round, so that a small sample has them all. */
export function planFor(seed: number) {
  const [chance] = fc.sample(
    fc.noBias(
      fc.record({
        /** The lengths in ms of the calls that each turn makes at once. */
        turns: fc.array(fc.array(fc.nat(150), { minLength: 1, maxLength: 3 }), {
          minLength: 2,
          maxLength: 3,
        }),
        afterMs: fc.nat(150),
        downMs: fc.nat(300),
        turn: fc.nat(1),
        stubborn: fc.boolean(),
      }),
    ),
    { seed, numRuns: 1 },
  );
  return {
    ...chance!,
    seed,
    server: SERVERS[seed % SERVERS.length]!,
    victim: seed % 4 === 3 ? 'host' : 'server',
  };
}

/** An OpenAI-compatible model that makes the calls which the user's line spells out, each only once. */
async function serveModel() {
  const served = new Set<string>();
  const server = createServer(async (request, response) => {
    const { messages, tools = [] }: any = await json(request);
    const line = JSON.stringify(messages.findLast(({ role }: any) => role === 'user').content);
    const name = tools.find((tool: any) => /work$/.test(tool.function.name))?.function.name;
    const tool_calls = [...line.matchAll(/(ticket\w+):(\d+)/g)]
      .filter(([, ticket]) => name && !served.has(ticket!) && served.add(ticket!))
      .map(([, ticket, ms], index) => ({
        index,
        id: ticket,
        type: 'function',
        function: { name, arguments: JSON.stringify({ ticket, ms: Number(ms) }) },
      }));
    const choice = tool_calls.length
      ? { delta: { tool_calls }, finish_reason: 'tool_calls' }
      : { delta: { content: 'That is done.' }, finish_reason: 'stop' };
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as any).port}/v1`;
}

async function startHttpServer(script: string, options: object) {
  const child = spawn(process.execPath, [script, JSON.stringify(options)], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [line] = await once(child.stdout, 'data');
  return { child, url: String(line).trim() };
}

async function kill(child: ChildProcess) {
  child.kill('SIGKILL');
  await once(child, 'exit');
}

/** Besides the servers, this finds the watcher. Only Linux tells so cheaply. */
function childrenOf({ pid }: ChildProcess): number[] {
  if (process.platform !== 'linux') return [];
  return (readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? []).map(Number);
}

async function startChat(home: string, args: string[]) {
  const chat = startCli(['chat', '--json', ...args], { env: { COMPERE_HOME: home } });
  const events = (type: string) => chat.output.events.filter((event) => event.type === type);
  await eventually(() => expect(events('ready'), JSON.stringify(chat.output)).toHaveLength(1));
  async function say(line: string) {
    const turns = events('turn_end').length;
    chat.type(line);
    await eventually(() => expect(chat.child.killed || events('turn_end').length > turns).toBe(true));
  }
  return { ...chat, events, say, conversation: events('ready')[0].conversation };
}

/** Kills a server or Compere itself in the middle of a chat, and checks the log against what the server ran. */
export async function runKill(plan: ReturnType<typeof planFor>) {
  const home = scratchFolder();
  const { script, ...serving } = plan.server;
  const options = { ...serving, journal: join(home, 'journal') };
  const journal = journalAt(options.journal);
  let http = 'port' in serving ? await startHttpServer(script, options) : undefined;
  const command = {
    command: process.execPath,
    args: [script, JSON.stringify({ ...options, helper: plan.stubborn, stubborn: plan.stubborn })],
  };
  const entry = { name: 'shop', require_approval: 'never', ...(http ? { url: http.url } : command) };
  const args = [
    '--llm-base-url',
    await serveModel(),
    '--llm-model',
    'scripted',
    '--tools',
    JSON.stringify([entry]),
  ];
  let chat = await startChat(home, args);
  const { conversation } = chat;
  const children = childrenOf(chat.child);

  async function strike(earlierCalls: number) {
    await eventually(() => expect(chat.events('tool_call').length).toBeGreaterThan(earlierCalls));
    await delay(plan.afterMs);
    if (plan.victim === 'host') return kill(chat.child);
    if (!http) {
      const pid = journal.pids()[0]!;
      process.kill(pid, 'SIGKILL');
      // Until Compere has reaped it, a call can still be written to it, and is rightly called unknown.
      return eventually(() => expect(() => process.kill(pid, 0)).toThrow());
    }
    await kill(http.child);
    await delay(plan.downMs);
    http = await startHttpServer(script, { ...options, port: Number(new URL(http.url).port) });
  }

  let struck: Promise<unknown> | undefined;
  for (const [turn, calls] of plan.turns.entries()) {
    if (turn === plan.turn) struck = strike(chat.events('tool_call').length);
    await chat.say(calls.map((ms, call) => `ticket${turn}_${call}:${ms}`).join(' '));
    // After a server's death the talk goes straight on, so that later calls meet the restart.
    if (turn !== plan.turn || plan.victim !== 'host') continue;
    await struck;
    chat = await startChat(home, [...args, '--resume', conversation]);
  }
  await struck;
  await chat.say('ticketLast:0');
  children.push(...childrenOf(chat.child));
  chat.child.stdin.end();
  expect((await chat.exited).code).toBe(0);
  if (http) await kill(http.child);
  await eventually(() => expect([...journal.pids(), ...children].filter(isAlive)).toEqual([]));

  const store = await openStore(home);
  const facts = (await collect(store.conversations.read(conversation, 0))).map(({ fact }) => fact as any);
  await store.close();
  return checkOutcomes(
    facts,
    journal.received('tools/call').map((call) => call.arguments.ticket),
  );
}

function checkOutcomes(facts: any[], ran: string[]) {
  const requests = facts.filter(({ type }) => type === 'tool_requested');
  const outcomes = facts.filter(({ type }) => type === 'tool_settled');
  expect(outcomes.map(({ call }) => call).sort()).toEqual(requests.map(({ call }) => call).sort());
  expect(new Set(outcomes.map(({ call }) => call)).size).toBe(outcomes.length);
  expect(new Set(ran).size, `ran twice: ${ran}`).toBe(ran.length);
  expect(requests.map((request) => request.arguments.ticket)).toEqual(expect.arrayContaining(ran));

  const verdicts = requests.map(({ call, arguments: { ticket } }) => {
    const { ok, text } = outcomes.find((outcome) => outcome.call === call);
    const verdict = ok ? 'done' : /unknown|not known/.test(text) ? 'unknown' : 'not run';
    if (verdict !== 'unknown') expect(ran.includes(ticket), `${ticket}: ${text}`).toBe(ok);
    return verdict;
  });
  expect([requests.at(-1).arguments.ticket, verdicts.at(-1)]).toEqual(['ticketLast', 'done']);
  return verdicts;
}
