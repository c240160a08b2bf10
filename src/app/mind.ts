import type { Warn } from '../base/errors.ts';
import type { Agent, ModelChoice } from '../config/agent.ts';
import { engineFault } from '../config/engine.ts';
import { CodeRunner } from '../conversation/code-runner.ts';
import { Compactor } from '../conversation/compactor.ts';
import type { Mind, Workspace } from '../conversation/mind.ts';
import type { EngineName } from '../protocol/events.ts';
import { withBudget } from '../reasoning/budget.ts';
import type { Model } from '../reasoning/model.ts';
import { nativeEngine } from '../reasoning/native.ts';
import { rlmEngine } from '../reasoning/rlm.ts';
import { textToTalk } from '../reasoning/text-to-talk.ts';
import type { Library } from '../retrieval/library.ts';
import { retrievalFor } from './retrieval.ts';

/** Prompt tokens. A server of one's own often has a small window, and does not say how small. */
const BUDGETS: Partial<Record<ModelChoice['provider'], number>> = {
  embedded: 5000,
  ollama: 3500,
  compatible: 16_000,
};
const USUAL_BUDGET = 100_000;
/** The embedded model reads one line for each tool, in place of its JSON. */
const EMBEDDED_TOOL_SHARE = 1 / 5;

export type MindSettings = Pick<
  Agent,
  | 'instruction'
  | 'language'
  | 'engine'
  | 'maxSteps'
  | 'contextTokens'
  | 'model'
  | 'fallbackModel'
  | 'mode'
  | 'documents'
>;

export function speakingMind(): Mind {
  return { engine: () => textToTalk, listings: [], resultBudget: 0 };
}

/** Without a library, every tool is offered and no document is read. */
export function reasoningMind(
  agent: MindSettings,
  shared: Model,
  warn: Warn,
  workspace: Workspace,
  library?: Library,
): Mind {
  const { provider } = agent.model;
  const budget = agent.contextTokens ?? BUDGETS[provider] ?? USUAL_BUDGET;
  const model = withBudget(shared, budget, provider === 'embedded' ? EMBEDDED_TOOL_SHARE : 1);
  const retrieval = library && retrievalFor(agent, model.budget, library, workspace);
  const brief = { ...agent, instruction: retrieval?.instruction ?? agent.instruction };
  const faultOf = (engine: EngineName) => engineFault({ ...agent, engine });
  const chosen = () => {
    // A conversation may be resumed with another model than the one for which it switched.
    const { engine } = workspace.ledger;
    return engine && !faultOf(engine) ? engine : agent.engine;
  };
  const code = new CodeRunner({
    ...workspace,
    model,
    isOffered: () => chosen() === 'rlm',
    documents: async () => (await retrieval?.documents()) ?? {},
  });
  const engines = { native: nativeEngine(model, brief), rlm: rlmEngine(model, brief, () => code.stop()) };
  return {
    engine: () => retrieval?.around(engines[chosen()]) ?? engines[chosen()],
    faultOf,
    names: retrieval?.names,
    listings: [code.listing, ...(retrieval?.listings ?? [])],
    resultBudget: model.resultBudget,
    compactor: new Compactor({
      ...workspace,
      model,
      warn,
      isSerial: provider === 'embedded' || provider === 'ollama',
    }),
  };
}
