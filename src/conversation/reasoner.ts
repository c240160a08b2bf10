import { isDeepStrictEqual } from 'node:util';
import type { Warn } from '../base/errors.ts';
import type { Agent, ModelChoice } from '../config/agent.ts';
import type { Context } from '../history/context.ts';
import type { Ledger } from '../history/ledger.ts';
import type { Log } from '../history/log.ts';
import { type BudgetedModel, withBudget } from '../reasoning/budget.ts';
import type { Engine } from '../reasoning/engine.ts';
import type { Model } from '../reasoning/model.ts';
import { nativeEngine } from '../reasoning/native.ts';
import { rlmEngine } from '../reasoning/rlm.ts';
import { textToTalk } from '../reasoning/text-to-talk.ts';
import { Grounding, ONLY_FROM_DOCUMENTS } from '../retrieval/documents/grounding.ts';
import type { Shelf } from '../retrieval/documents/shelf.ts';
import type { Library } from '../retrieval/library.ts';
import { TIGHT_LIMITS, usualLimits } from '../retrieval/tools/limits.ts';
import { Shortlist } from '../retrieval/tools/shortlist.ts';
import type { Listing } from '../tools/catalogue.ts';
import type { Toolkit } from '../tools/toolkit.ts';
import { CodeRunner } from './code-runner.ts';
import { Compactor } from './compactor.ts';
import type { Setup } from './setup.ts';

/** Prompt tokens. A server of one's own often has a small window, and does not say how small. */
const BUDGETS: Partial<Record<ModelChoice['provider'], number>> = {
  embedded: 5000,
  ollama: 3500,
  compatible: 16_000,
};
const USUAL_BUDGET = 100_000;
/** The embedded model reads one line for each tool, in place of its JSON. */
const EMBEDDED_TOOL_SHARE = 1 / 5;
/** The share of a prompt's budget that one turn's passages may take. */
const PASSAGE_SHARE = 1 / 8;

export interface ReasonerOptions {
  setup: Setup;
  model: BudgetedModel;
  /** Without a library, every tool is offered and no document is read. */
  library?: Library;
  tools: Toolkit;
  log: Log;
  context: Context;
  ledger: Ledger;
  signal: AbortSignal;
  warn: Warn;
}

interface Documents extends Pick<Agent, 'documents' | 'mode'> {
  shelf: Promise<Shelf>;
  grounding: Grounding;
  names: readonly string[];
}

/** A shared model, with one conversation's prompts held to the agent's budget. */
export function budgetedFor({ model: { provider }, contextTokens }: Agent, model: Model): BudgetedModel {
  const budget = contextTokens ?? BUDGETS[provider] ?? USUAL_BUDGET;
  return withBudget(model, budget, provider === 'embedded' ? EMBEDDED_TOOL_SHARE : 1);
}

/** Whether its model serves one request at a time, so that other work would hold up a reply. */
export function isSerial({ model: { provider } }: Agent): boolean {
  return provider === 'embedded' || provider === 'ollama';
}

/** Puts together the engine for each reply of one conversation, from its model, tools and documents. */
export class Reasoner {
  readonly compactor: Compactor;
  readonly #options: ReasonerOptions;
  readonly #code: CodeRunner;
  readonly #shortlist: Shortlist | undefined;
  #documents: Documents | undefined;

  constructor(options: ReasonerOptions) {
    const { setup, model, library, tools, log, context, ledger, signal, warn } = options;
    const { provider } = setup.agent.model;
    this.#options = options;
    this.compactor = new Compactor({ model, isSerial: isSerial(setup.agent), context, log, signal, warn });
    this.#code = new CodeRunner({
      ...{ model, tools, log, context, ledger, signal },
      isOffered: () => setup.engine === 'rlm',
      documents: async () => (await this.#documents?.shelf)?.texts ?? {},
    });
    const limits = provider === 'embedded' ? TIGHT_LIMITS : usualLimits(model.budget);
    this.#shortlist = library && new Shortlist({ library, limits, catalogue: () => tools.catalogue.offer() });
  }

  /** The names in its documents, for hearing. */
  get names(): readonly string[] {
    return this.#documents?.names ?? [];
  }

  /** Takes up the documents that the agent now has, and returns the tools that its engines bring with them. */
  update(): Listing[] {
    const { documents, mode } = this.#options.setup.agent;
    const before = this.#documents;
    if (!isDeepStrictEqual([documents, mode], [before?.documents, before?.mode])) {
      // The code's globals hold the whole text of the documents that it was given.
      if (before) this.#code.reset();
      this.#documents = this.#open(documents, mode);
    }
    return [
      this.#code.listing,
      this.#shortlist?.listing ?? [],
      this.#documents?.grounding.listing ?? [],
    ].flat();
  }

  engine(): Engine {
    const { setup, model } = this.#options;
    const { mode, instruction } = setup.agent;
    if (mode === 'ttt') return textToTalk;
    const grounding = this.#documents?.grounding;
    const isStrict = grounding && mode === 'doc_qa';
    const brief = {
      ...setup.agent,
      instruction: isStrict ? `${instruction} ${ONLY_FROM_DOCUMENTS}` : instruction,
    };
    const plain =
      setup.engine === 'rlm' ? rlmEngine(model, brief, () => this.#code.stop()) : nativeEngine(model, brief);
    const narrowed = this.#shortlist?.around(plain) ?? plain;
    return grounding?.around(narrowed) ?? narrowed;
  }

  #open(documents: Agent['documents'], mode: Agent['mode']): Documents | undefined {
    const { library, model } = this.#options;
    if (!library || !documents?.length) return undefined;
    const shelf = library.shelf(documents);
    const grounding = new Grounding({
      shelf,
      isStrict: mode === 'doc_qa',
      tokens: model.budget * PASSAGE_SHARE,
    });
    const opened: Documents = { documents, mode, shelf, grounding, names: [] };
    // Grounding reports a shelf that cannot be opened.
    shelf.then(({ names }) => (opened.names = names)).catch(() => {});
    return opened;
  }
}
