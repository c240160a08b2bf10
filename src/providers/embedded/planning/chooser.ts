import { inWords } from '../../../base/words.ts';
import type { Continuation } from '../decoding/continuation.ts';
import type { Judge } from '../decoding/judge.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { KIND_OF_TOOL } from '../prompt/checks.ts';
import {
  type Clued,
  FITS,
  LEADS,
  LOOK_UP,
  NONE,
  SPEAKS_OF,
  WHICH_ENTRY,
  whichServer,
  whichTool,
} from '../prompt/routing.ts';
import { type ListedTool, summaryOf } from '../prompt/tool-list.ts';
import { CHOICE, type OwnChoice } from '../prompt/turns.ts';
import type { Candidate } from './routing.ts';
import type { Entry } from './stores.ts';
import { type Understanding, understand } from './understanding.ts';

const LEAST_FOR_SERVER = 0.005;
/** Beside the model's answer when it is asked for a server, which counts 1. */
const VOTE = { ownChoice: 0.7, lastUsed: 0.15 };
/** A tool is taken if the model is `sure` of it, or gives it the `least` and then says that it `fits`. */
const TOOL = { sure: 0.9, least: 0.15, fits: 0.7 };
/** In a folder that the user named, the list of names is more often the answer. */
const LEAST_FOR_ENTRY = { named: 0.6, other: 0.2 };
const NEED_TOKENS = 12;

type Option = ListedTool | OwnChoice;

export interface Choice {
  option: Option;
  /** The option, if it is a tool. */
  tool: ListedTool | undefined;
  probability: number;
}

interface Parts {
  /** The conversation up to where the reply begins: as the turn opened, and after the plan's steps so far. */
  opening: Continuation;
  now(): Promise<Continuation>;
  judge: Judge;
  instruction: string;
  tools: readonly ListedTool[];
  evidence: Evidence;
}

/** The model's opinions on what should come next, asked in the conversation and apart from it. */
export class Chooser {
  readonly #parts: Parts;
  #understanding: Promise<Understanding> | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  understanding(): Promise<Understanding> {
    this.#understanding ??= understand(this.#parts.evidence, this.#parts.judge);
    return this.#understanding;
  }

  /** What the model would do first, left to itself. With no tools it is not asked. */
  async first(): Promise<Choice> {
    const { opening, tools } = this.#parts;
    return best(opening, tools.length > 0 ? [...tools, 'say', 'unknown', 'cannot'] : []);
  }

  async next(options: readonly Option[]): Promise<Choice> {
    return best(await this.#parts.now(), options);
  }

  /** The servers, likeliest first. The tool that the model would call first, and the last one used, count too. */
  async servers(request: string): Promise<Candidate[]> {
    const { judge, instruction, tools, evidence } = this.#parts;
    const options = [...new Set(tools.map(({ server }) => server))];
    const votes = new Map(options.map((server) => [server, LEAST_FOR_SERVER]));
    if (options.length > 1) {
      const reply = (await judge.begin(whichServer(instruction, tools), request)).after(LEADS.server);
      const ranking = reply.ranked({ options, textOf: (name) => name, end: '"', least: LEAST_FOR_SERVER });
      for await (const { option, probability } of ranking) votes.set(option, probability);
      const { tool, probability } = await this.first();
      const last = tools.find(({ name }) => name === evidence.earlierSteps.at(-1)?.tool);
      const add = (server: string, vote: number) => votes.set(server, (votes.get(server) ?? 0) + vote);
      if (tool) add(tool.server, probability * VOTE.ownChoice);
      if (last) add(last.server, VOTE.lastUsed);
    }
    const total = [...votes.values()].reduce((sum, vote) => sum + vote, 0);
    return [...votes]
      .map(([server, vote]) => ({
        server,
        tools: tools.filter((tool) => tool.server === server),
        share: vote / total,
      }))
      .sort((a, b) => b.share - a.share);
  }

  /** Those of one server's tools that do what was asked, likeliest first, unless a look is all that it takes. */
  async changes(tools: readonly ListedTool[], request: Clued): Promise<ListedTool[] | typeof LOOK_UP> {
    const changes = tools.filter(({ readOnly }) => !readOnly);
    const reply = await this.#parts.judge.begin(whichTool(changes), request);
    const need = await reply.after(LEADS.need).line(NEED_TOKENS);
    const ranking = reply.after(LEADS.tool(need)).ranked<ListedTool | typeof LOOK_UP>({
      options: [...changes, LOOK_UP],
      textOf: (option) => ` ${option === LOOK_UP ? option : option.label}`,
      end: '\n',
      least: TOOL.least,
    });
    const fitting: ListedTool[] = [];
    for await (const { option, probability } of ranking) {
      if (option === LOOK_UP) return probability >= 0.5 || fitting.length === 0 ? option : fitting;
      if (probability >= TOOL.sure || (await this.fits(need, option))) fitting.push(option);
    }
    return fitting;
  }

  async fits(need: string, tool: ListedTool): Promise<boolean> {
    return (await this.#parts.judge.chance(FITS, [need, described(tool)], 'fits')) >= TOOL.fits;
  }

  /** Many servers do not say that a tool only reads. "Do you have oat milk?" must still not order any. */
  async onlyAnswers(tool: ListedTool): Promise<boolean> {
    return tool.readOnly || (await this.#parts.judge.chance(KIND_OF_TOOL, described(tool), 'answer')) > 0.5;
  }

  async speaksOf(request: string, { name }: Entry): Promise<boolean> {
    return (await this.#parts.judge.chance(SPEAKS_OF, [request, name], 'file')) >= 0.5;
  }

  /** The entries of a folder that are worth opening, likeliest first. */
  async entries(entries: readonly Entry[], isFolderNamed: boolean): Promise<Entry[]> {
    if (entries.length === 0) return [];
    const { meaning } = await this.understanding();
    const names = entries.map(({ name }) => name);
    const reply = (await this.#parts.judge.begin(WHICH_ENTRY, [meaning, names])).after(LEADS.entry);
    const least = LEAST_FOR_ENTRY[isFolderNamed ? 'named' : 'other'];
    const ranking = reply.ranked({ options: [...names, NONE], textOf: (name) => name, end: '"', least });
    const likely: Entry[] = [];
    for await (const { option } of ranking) {
      if (option === NONE) break;
      likely.push(...entries.filter(({ name }) => name === option));
    }
    return likely;
  }
}

async function best(reply: Continuation, options: readonly Option[]): Promise<Choice> {
  const textOf = (option: Option) => ` ${typeof option === 'string' ? option : option.label}`;
  const { option = 'say', probability = 0 } =
    (await reply.after(CHOICE).likeliest({ options, textOf, end: '\n' })) ?? {};
  return { option, tool: typeof option === 'string' ? undefined : option, probability };
}

function described(tool: ListedTool): string {
  return `${inWords(tool.label)}: ${summaryOf(tool)}`;
}
