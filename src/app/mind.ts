import type { Warn } from '../base/errors.ts';
import type { Agent, ModelChoice } from '../config/agent.ts';
import { CodeRunner } from '../conversation/code-runner.ts';
import { Compactor } from '../conversation/compactor.ts';
import type { Mind, Workspace } from '../conversation/mind.ts';
import { withBudget } from '../reasoning/budget.ts';
import type { Model } from '../reasoning/model.ts';
import { nativeEngine } from '../reasoning/native.ts';
import { rlmEngine } from '../reasoning/rlm.ts';
import { textToTalk } from '../reasoning/text-to-talk.ts';

/** Prompt tokens. A server of one's own often has a small window, and does not say how small. */
const BUDGETS: Partial<Record<ModelChoice['provider'], number>> = {
  embedded: 3500,
  ollama: 3500,
  compatible: 16_000,
};
const USUAL_BUDGET = 100_000;

export type MindSettings = Pick<
  Agent,
  'instruction' | 'language' | 'engine' | 'maxSteps' | 'contextTokens' | 'model'
>;

export function speakingMind(): Mind {
  return { engine: () => textToTalk, listings: [], resultBudget: 0 };
}

export function reasoningMind(agent: MindSettings, shared: Model, warn: Warn, workspace: Workspace): Mind {
  const { provider } = agent.model;
  const model = withBudget(shared, agent.contextTokens ?? BUDGETS[provider] ?? USUAL_BUDGET);
  const chosen = () => workspace.ledger.engine ?? agent.engine;
  const code = new CodeRunner({
    ...workspace,
    model,
    isOffered: () => chosen() === 'rlm',
    documents: async () => ({}),
  });
  const engines = { native: nativeEngine(model, agent), rlm: rlmEngine(model, agent, () => code.stop()) };
  return {
    engine: () => engines[chosen()],
    listings: [code.listing],
    resultBudget: model.resultBudget,
    compactor: new Compactor({
      ...workspace,
      model,
      warn,
      isSerial: provider === 'embedded' || provider === 'ollama',
    }),
  };
}
