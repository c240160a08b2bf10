import { CompereError } from '../../base/errors.ts';
import type { Fact } from '../../history/facts.ts';
import type { Model } from '../../reasoning/model.ts';
import { tokensIn, tokensOf } from '../../reasoning/tokens.ts';
import type { Tab } from './tab.ts';

/** Charges for what comes by no command: a spoken turn, and what an app has had stored. */
export function chargeFor(fact: Fact, tab: Tab): void {
  if (fact.type === 'user_said' && fact.via === 'speech') tab.takeTurn();
  if (fact.type === 'noted' || (fact.type === 'tool_requested' && fact.app)) {
    tab.charge('tokens', tokensIn(fact.type === 'noted' ? fact.text : JSON.stringify(fact.arguments)));
    tab.affords('tokens', 1);
  }
}

/** Charges for every request: drafts, summaries and those from code too. */
export function metered(model: Model, tab: Tab): Model {
  return {
    name: model.name,
    resultBudget: model.resultBudget,
    preload: async (prompt, signal) => model.preload?.(prompt, signal),
    async *generate(prompt, signal) {
      if (!tab.affords('tokens', 1)) throw new CompereError('refused', "The day's tokens are spent.");
      // A request that is aborted reports no usage, and nor do some servers.
      let estimate = tokensIn(prompt.system) + tokensOf(prompt.tools) + tokensOf(prompt.messages);
      let reported = 0;
      try {
        for await (const event of model.generate(prompt, signal)) {
          if (event.type === 'usage') reported += event.inputTokens + event.outputTokens;
          else if ('text' in event) estimate += tokensIn(event.text);
          yield event;
        }
      } finally {
        tab.charge('tokens', reported || estimate);
      }
    },
  };
}
