import { until } from '../base/abort.ts';
import type { Clock, Ms } from '../base/clock.ts';
import type { Model } from '../reasoning/model.ts';
import { withDeadline } from '../tools/mcp/deadline.ts';

const PATIENCE: Ms = 30_000;

/** Sends one short prompt, and gives the model's name once it has begun to answer. Otherwise it throws the cause. */
export function tryModel(load: () => Promise<Model>, clock: Clock, stop: AbortSignal): Promise<string> {
  return withDeadline(clock, PATIENCE, stop, async (signal) => {
    const model = await until(load(), signal);
    const messages = [{ role: 'user', text: 'Hello.' }] as const;
    const prompt = { system: 'Answer in one word.', messages, tools: [], toolChoice: 'auto' } as const;
    for await (const _ of model.generate(prompt, signal)) break;
    return model.name;
  });
}
