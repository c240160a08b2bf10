import { posix } from 'node:path';
import { inWords } from '../../../base/words.ts';
import type { Continuation } from '../decoding/continuation.ts';
import type { Judge } from '../decoding/judge.ts';
import type { Ranked } from '../decoding/ranking.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { Step } from '../evidence/facts.ts';
import { numeralsIn, subjectTerms, Vocabulary } from '../evidence/words.ts';
import { FITS, KIND_OF_MESSAGE, KIND_OF_TOOL } from '../prompt/checks.ts';
import { LEADS, NO_ENTRY, type Said, WHICH_ENTRY, whichServer, whichTool } from '../prompt/routing.ts';
import { type ListedTool, summaryOf } from '../prompt/tool-list.ts';
import { CHOICE, type OwnChoice } from '../prompt/turns.ts';
import type { Entry } from './browsing.ts';

/** A server that the model gives less than this share of the best one's chance is not worth a look. */
const LEAST_FOR_SERVER = 0.05;
const LEAST_FOR_ENTRY = 0.35;

export type Choice = ListedTool | OwnChoice;
export type Kind = 'request' | 'question' | 'remark';

interface Parts {
  /** The conversation, up to where the reply begins. */
  reply: Continuation;
  judge: Judge;
  instruction: string;
  tools: readonly ListedTool[];
  evidence: Evidence;
}

/** What the model thinks should come next, asked in the conversation and apart from it. */
export class Chooser {
  readonly #parts: Parts;
  #kind: Promise<Record<Kind, number>> | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async best(options: readonly Choice[]): Promise<Ranked<Choice>> {
    for await (const first of this.ranked(options, 1)) return first;
    return { option: 'cannot', probability: 1 };
  }

  async *ranked<T extends Choice>(options: readonly T[], most: number): AsyncGenerator<Ranked<T>> {
    const [only] = options;
    if (only === 'say' && options.length === 1) return yield { option: only, probability: 1 };
    const textOf = (option: T) => ` ${typeof option === 'string' ? option : option.label}`;
    let left = most;
    for await (const one of this.#parts.reply.after(CHOICE).ranked({ options, textOf, end: '\n' })) {
      yield one;
      if (--left === 0) return;
    }
  }

  /** The servers that could serve the request, likeliest first. */
  async *servers(): AsyncGenerator<string> {
    const { judge, instruction, tools } = this.#parts;
    const options = [...new Set(tools.map(({ server }) => server))];
    if (options.length === 1) return yield* options;
    const reply = await judge.begin(whichServer(instruction, tools), this.#said());
    const ranking = reply.after(LEADS.server).ranked({ options, textOf: (name) => name, end: '"' });
    let best = 0;
    for await (const { option, probability } of ranking) {
      best ||= probability;
      if (probability < best * LEAST_FOR_SERVER) return;
      yield option;
    }
  }

  /** How likely the user's last message is to be of each kind. */
  kind(): Promise<Record<Kind, number>> {
    const { judge, evidence } = this.#parts;
    const chanceOf = (kind: string) => judge.chance(KIND_OF_MESSAGE, evidence.latest, kind);
    this.#kind ??= (async () => ({
      request: await chanceOf('command'),
      question: await chanceOf('question'),
      remark: await chanceOf('remark'),
    }))();
    return this.#kind;
  }

  /** "Do you have oat milk?" names what a tool takes, but must not order anything. */
  async isOnlyTalk(tool: ListedTool): Promise<boolean> {
    const { judge, evidence } = this.#parts;
    const { request, question } = await this.kind();
    // A bare answer to the presenter's question reads like a remark.
    if (evidence.isAnswer ? question < 0.9 : request > 0.1) return false;
    return (await judge.chance(KIND_OF_TOOL, described(tool), 'happen')) > 0.5;
  }

  /** Those of a few tools that could do what was asked, likeliest first. */
  async *named(tools: readonly ListedTool[], least: number): AsyncGenerator<ListedTool> {
    if (tools.length === 0) return;
    const reply = await this.#parts.judge.begin(whichTool(tools), this.#said());
    const options = { options: tools, textOf: ({ label }: ListedTool) => label, end: '"', least };
    for await (const { option } of reply.after(LEADS.tool).ranked(options)) yield option;
  }

  /** The message before may explain the request, or only confuse the model, so it is asked both ways. */
  async fits(tool: ListedTool, least: number): Promise<boolean> {
    const { judge, evidence } = this.#parts;
    for (const earlier of new Set([undefined, evidence.previous.at(-1)])) {
      if ((await judge.chance(FITS, [earlier, evidence.latest, described(tool)], 'fits')) >= least)
        return true;
    }
    return false;
  }

  /** The entry of a folder that is worth opening, if one is. */
  async entry({ arguments: { path } }: Step, entries: readonly Entry[]): Promise<Entry | undefined> {
    if (entries.length === 0) return undefined;
    const asked = new Vocabulary([this.#parts.evidence.latest]);
    const isNamed = (name: string) => subjectTerms(name).some((term) => asked.hasTerm(term));
    const [only, ...others] = entries.filter(({ name }) => isNamed(posix.parse(name).name));
    if (only && others.length === 0) return only;
    // "Which recipes have I got?" is answered by the folder of that name.
    if (!only && isNamed(posix.basename(`${path}`)) && numeralsIn(this.#parts.evidence.latest).length === 0)
      return undefined;
    const names = entries.map(({ name }) => name);
    const reply = await this.#parts.judge.begin(WHICH_ENTRY, [
      this.#said(),
      posix.basename(`${path}`),
      names,
    ]);
    const best = await reply.likeliest({
      options: [...names, NO_ENTRY],
      textOf: (name) => name,
      end: '\n',
      least: LEAST_FOR_ENTRY,
    });
    return entries.find(({ name }) => name === best?.option);
  }

  /** The user's last two messages, with the server that the first of them led to. */
  #said(): Said {
    const { previous, latest, lastServer } = this.#parts.evidence;
    const earlier = previous.at(-1);
    return [earlier && lastServer ? `${earlier} (${lastServer})` : earlier, latest];
  }
}

function described(tool: ListedTool): string {
  return `${inWords(tool.label)}: ${summaryOf(tool)}`;
}
