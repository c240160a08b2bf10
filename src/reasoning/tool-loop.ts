import { until } from '../base/abort.ts';
import type { Engine, Offer } from './engine.ts';
import type { Message, Model, Prompt } from './model.ts';

const MAX_CALLS_PER_ROUND = 32;

export interface LoopOptions {
  /** Rounds that may make calls. One more follows, for the answer. */
  maxSteps: number;
  prompt(offer: Offer, messages: readonly Message[], mayCall: boolean): Omit<Prompt, 'toolChoice'>;
}

/** Asks the model round after round, until it answers without a call or runs out of steps. */
export function toolLoop(model: Model, { maxSteps, prompt }: LoopOptions): Engine {
  return {
    async *reply({ messages, tools }, signal) {
      for (let step = 0; ; step++) {
        const mayCall = step < maxSteps;
        if (!mayCall) yield { type: 'annotation', unverified: true };
        const offer = await until(tools.offer(), signal);
        const request = {
          ...prompt(offer, messages(), mayCall),
          toolChoice: mayCall ? 'auto' : 'none',
        } as const;
        const results: Promise<unknown>[] = [];
        for await (const event of model.generate(request, signal)) {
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
      await model.preload?.({ ...prompt(offer, messages, true), toolChoice: 'auto' }, signal);
    },
  };
}
