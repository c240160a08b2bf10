import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { parse } from 'yaml';
import type { Agent } from '../../src/config/agent.ts';
import { loadAgent } from '../../src/config/load.ts';
import { phrasebookFor } from '../../src/language/index.ts';
import type { ServerEvent } from '../../src/protocol/events.ts';
import { VOICES } from '../../src/providers/speech/voices.ts';
import type { Model } from '../../src/reasoning/model.ts';
import { Runtime, TERMINAL } from '../../src/runtime/runtime.ts';
import { testAssets } from '../support/assets.ts';

export interface TrialOptions {
  /** `tuning`, `tuning-2`, or `held-out`, which is the default. */
  set?: string;
  /** A pattern for the names of the conversations to run. */
  only?: string | RegExp;
  /** It answers in place of a loaded model, while the agent's provider stays `embedded`. */
  model?: Model;
  /** A built-in model's name, or a GGUF file's path. */
  modelName?: string;
}

/** What one typed turn led to. Times are in seconds from sending it. */
export interface Exchange {
  say: string;
  reply: string;
  calls: { id: string; tool: string; arguments: object; ok?: boolean }[];
  sources: string[];
  errors: string[];
  began: number;
  firstCall?: number;
  firstText?: number;
  seconds: number;
}

export function optionsFromEnvironment(): TrialOptions {
  const { TRIAL_SET: set, TRIAL_ONLY: only, TRIAL_MODEL: modelName } = process.env;
  return { set, only, modelName };
}

export function readSet<Set extends { conversations: { name: string }[] }>(
  trial: string,
  { set = 'held-out', only = '' }: TrialOptions,
): Set {
  const whole: Set = parse(readFileSync(new URL(`fixtures/${trial}-${set}.yml`, import.meta.url), 'utf8'));
  const conversations = whole.conversations.filter(({ name }) => new RegExp(only).test(name));
  if (conversations.length === 0) throw new Error(`No conversation's name matches ${only}.`);
  return { ...whole, conversations };
}

/** Lends a real host on a new home, and the default agent with no tools. */
export async function withRuntime<T>(
  { model, modelName }: TrialOptions,
  instruction: string,
  use: (host: Runtime, agent: Agent) => Promise<T>,
): Promise<T> {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'compere-trial-')));
  const env = { COMPERE_HOME: home };
  const noSpeech = () => Promise.reject(new Error('These turns are typed.'));
  const providers = model && {
    model: async () => model,
    hearing: noSpeech,
    voice: noSpeech,
    async close() {},
  };
  const host = await Runtime.open({ env, assets: testAssets(), providers });
  try {
    const llmModel =
      modelName &&
      (isAbsolute(modelName) || /\.gguf$/i.test(modelName) ? modelName : `embedded/${modelName}`);
    const context = { env, cwd: process.cwd(), warn: console.warn, voices: Object.keys(VOICES) };
    const agent = await loadAgent({ instruction, llmModel, tools: '[]' }, context);
    return await use(host, { ...agent, idleMinutes: null });
  } finally {
    await host.close();
    rmSync(home, { recursive: true, force: true });
  }
}

/** Lends a way to type into a new conversation, once its servers and its model are ready. */
export async function withConversation(
  host: Runtime,
  agent: Agent,
  use: (type: (say: string) => Promise<Exchange>) => Promise<void>,
): Promise<void> {
  const conversation = await host.converse(agent, { role: 'operator', channel: TERMINAL });
  try {
    await conversation.ready();
    await conversation.warmUp();
    let current: Exchange | undefined;
    const send = (event: ServerEvent) => void (current && record(current, event));
    const connection = conversation.connect({ send, sendSpeech() {}, close() {} }, { after: 0 });
    await use(async (say) => {
      const began = Date.now();
      current = { say, reply: '', calls: [], sources: [], errors: [], began, seconds: 0 };
      connection.command({ type: 'text', text: say });
      if ((await conversation.waiting()) === 'ended') current.errors.push('The conversation ended.');
      return { ...current, seconds: (Date.now() - began) / 1000 };
    });
  } finally {
    await conversation.end('stopped');
  }
}

function record(exchange: Exchange, event: ServerEvent): void {
  const seconds = (Date.now() - exchange.began) / 1000;
  if (event.type === 'text') exchange.reply = `${exchange.reply} ${event.text.trim()}`.trim();
  if (event.type === 'text' || event.type === 'phrase') {
    const isFiller = phrasebookFor('en').lines.acknowledgements.includes(event.text.trim());
    if (!isFiller) exchange.firstText ??= seconds;
  } else if (event.type === 'tool_call') {
    exchange.firstCall ??= seconds;
    exchange.calls.push({ id: event.call, tool: event.tool, arguments: event.arguments });
  } else if (event.type === 'tool_result') {
    const call = exchange.calls.find(({ id }) => id === event.call);
    if (call) call.ok = event.ok;
  } else if (event.type === 'annotation') {
    for (const { document, place } of event.sources ?? [])
      exchange.sources.push(place ? `${document} (${place})` : document);
  } else if (event.type === 'notice' && event.level === 'error') exchange.errors.push(event.message);
}

export function printTurn(name: string, exchange: Exchange, verdict: string, faults: string[]): void {
  const { say, calls, reply, sources, firstCall, firstText, seconds } = exchange;
  const times = Object.entries({ 'first call': firstCall, 'first text': firstText, all: seconds });
  const lines = [
    `[${name}] ${say}`,
    ...calls.map(
      (call) => `call: ${call.tool} ${JSON.stringify(call.arguments)} ${call.ok ? 'ok' : 'failed'}`,
    ),
    `reply: ${JSON.stringify(reply)}`,
    ...(sources.length > 0 ? [`sources: ${sources.join('; ')}`] : []),
    faults.length > 0 ? `${verdict}: ${faults.join('; ')}` : verdict,
    times.flatMap(([what, time]) => (time === undefined ? [] : `${what} ${time.toFixed(1)} s`)).join(', '),
  ];
  console.log(lines.join('\n    '));
}

/** The median of each time, over the turns that have it. */
export function medianTimes(exchanges: Exchange[]): string {
  const median = (key: 'firstCall' | 'firstText') => {
    const times = exchanges.flatMap((exchange) => exchange[key] ?? []).sort((a, b) => a - b);
    return times.length > 0 ? `${times[times.length >> 1]!.toFixed(1)} s` : 'none';
  };
  return `Median to the first call: ${median('firstCall')}; to the first text: ${median('firstText')}.`;
}
