import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { until } from '../../base/abort.ts';
import type { Engine, Offer } from '../../reasoning/engine.ts';
import type { Message, OfferedTool } from '../../reasoning/model.ts';
import { RUN_CODE } from '../../reasoning/rlm.ts';
import { clip, tokensOf } from '../../reasoning/tokens.ts';
import { builtIn } from '../../tools/built-in.ts';
import type { Listing } from '../../tools/catalogue.ts';
import type { Library } from '../library.ts';
import { byRank } from '../topic.ts';
import { choose, type Situation } from './choose.ts';
import type { ToolLimits } from './limits.ts';
import { ToolIndex } from './tool-index.ts';

const NAME = 'search_tools';
const DESCRIPTION_TOKENS = 50;

interface ShortlistOptions {
  library: Library;
  limits: ToolLimits;
  /** The whole catalogue, as it now stands. */
  catalogue(): Promise<Offer>;
}

/** Stands between one conversation's catalogue and its engines. Of a large one, they see only a few tools. */
export class Shortlist {
  readonly listing: Listing;
  readonly #options: ShortlistOptions;
  #sized: Offer | undefined;
  /** Only while the catalogue is large. */
  #index: ToolIndex | undefined;
  #kept: Offer | undefined;
  /** The names that each search has found. */
  readonly #finds: string[][] = [];

  constructor(options: ShortlistOptions) {
    this.#options = options;
    this.listing = builtIn({
      name: NAME,
      description: 'Find more tools. Only a few of many are listed, so search before you say that none fits.',
      parameters: z.object({ query: z.string().check(z.describe('What the tool should do')) }),
      isOffered: () => this.#index !== undefined,
      run: ({ query }, signal) => until(this.#search(query), signal),
    });
  }

  around(engine: Engine): Engine {
    return {
      preload: async (whole, messages, signal) =>
        engine.preload(await this.#narrow(whole, () => messages, [], signal), messages, signal),
      reply: (request, signal) => this.#reply(engine, request, signal),
    };
  }

  async *#reply(engine: Engine, ...[{ messages, tools }, signal]: Parameters<Engine['reply']>) {
    const searches = this.#finds.length;
    let offered = this.#kept;
    const offer = async () => {
      const whole = await tools.offer();
      offered = await this.#narrow(whole, messages, byRank(this.#finds.slice(searches).reverse()), signal);
      return offered;
    };
    // A draft gets past neither the start of a call nor the end of a round, so a dropped one keeps nothing.
    const start: typeof tools.start = async (call) => {
      const started = await tools.start(call);
      this.#kept = offered;
      return started;
    };
    for await (const event of engine.reply({ messages, tools: { offer, start } }, signal)) {
      yield event;
      if (event.type === 'round_end') this.#kept = offered;
    }
  }

  async #narrow(
    given: Offer,
    messages: () => readonly Message[],
    found: Situation['found'],
    signal: AbortSignal,
  ): Promise<Offer> {
    const { limits, catalogue } = this.#options;
    const wasLarge = this.#index !== undefined;
    const index = this.#indexOf(given);
    if (!index && !wasLarge) return given;
    // The search tool comes and goes with the catalogue's size, so what was given may be out of date.
    const whole = await catalogue();
    if (!index) return whole;

    const own = whole.tools.filter(isOwn);
    const kept = this.#kept?.tools.map(({ name }) => name) ?? [];
    const situation = { messages: messages(), kept, found, taken: own.length };
    const tools = [...own, ...(await until(choose(index, limits, situation), signal))];
    const instructions = whole.instructions.filter(({ server }) =>
      tools.some(({ name }) => name.startsWith(`${server}/`)),
    );
    const offer = { tools, instructions, unavailable: whole.unavailable };
    return this.#kept && isDeepStrictEqual(this.#kept, offer) ? this.#kept : offer;
  }

  #indexOf(offer: Offer): ToolIndex | undefined {
    if (offer === this.#sized) return this.#index;
    this.#sized = offer;
    const { limits, library } = this.#options;
    const tools = offer.tools.filter((tool) => !isOwn(tool));
    if (this.#index?.holds(tools)) return this.#index;
    const { count, tokens } = limits.whole;
    const isLarge = tools.length > count || (tools.length > 1 && tokensOf(tools) > tokens);
    this.#index = isLarge ? new ToolIndex(tools, library) : undefined;
    return this.#index;
  }

  async #search(query: string): Promise<string> {
    const most = Math.ceil(this.#options.limits.offer.count / 3);
    const matches = (await this.#index?.search(query))?.slice(0, most) ?? [];
    this.#finds.push(matches.map(({ tool }) => tool.name));
    return JSON.stringify(
      matches.map(({ tool }) => ({
        name: tool.name,
        description: clip(tool.description, DESCRIPTION_TOKENS),
      })),
    );
  }
}

function isOwn({ name }: OfferedTool): boolean {
  return name === RUN_CODE || name.startsWith('compere/');
}
