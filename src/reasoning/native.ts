import { until } from '../base/abort.ts';
import type { Engine, Offer } from './engine.ts';
import type { Message, Model, Prompt } from './model.ts';
import { type Brief, systemPrompt } from './system-prompt.ts';

const MAX_CALLS_PER_ROUND = 32;

/** The model calls tools itself, round after round, until it has an answer or runs out of steps. */
export function nativeEngine(model: Model, settings: Brief & { maxSteps: number }): Engine {
  const prompt = (offer: Offer, messages: readonly Message[], mayCall: boolean): Prompt => ({
    system: systemPrompt(settings, offer, model.resultBudget),
    messages,
    tools: offer.tools,
    toolChoice: mayCall ? 'auto' : 'none',
  });

  return {
    async *reply({ messages, tools }, signal) {
      for (let step = 0; ; step++) {
        const mayCall = step < settings.maxSteps;
        const offer = await until(tools.offer(), signal);
        const results: Promise<unknown>[] = [];
        for await (const event of model.generate(prompt(offer, messages(), mayCall), signal)) {
          if (event.type !== 'call') yield event;
          // Not every server honours `toolChoice`, so the limits are held here too.
          else if (mayCall && results.length < MAX_CALLS_PER_ROUND) {
            results.push((await tools.start(event)).result);
          }
        }
        yield { type: 'round_end' };
        if (results.length === 0) return;
        await until(Promise.all(results), signal);
      }
    },

    async preload(offer, messages, signal) {
      await model.preload?.(prompt(offer, messages, true), signal);
    },
  };
}
