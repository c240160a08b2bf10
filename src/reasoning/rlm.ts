import { onAbort } from '../base/abort.ts';
import type { Engine, Offer } from './engine.ts';
import type { Model } from './model.ts';
import { type Brief, systemPrompt } from './system-prompt.ts';
import { toolLoop } from './tool-loop.ts';

export const RUN_CODE = 'run_code';

const METHOD = `You work by calling ${RUN_CODE} with JavaScript, reading what it prints, and going on until you can answer. The code has:
- top-level await, and globals that last for the whole conversation;
- await tools["server/tool"](args): the tool's structured result, or else its text (often JSON to parse). It throws if the tool fails;
- await llm(prompt): a language model's answer, for judging or summarising one piece of a large text;
- context.conversation (a list of {role, text}), context.documents (text by name), and context.results (long tool results by handle);
- print(...values), the only way that anything comes back to you.
It has no files, network, timers or modules. Keep large values in variables, and print only their shape, a sample or the answer.
When no tool or calculation is needed, just answer.`;

const OUT_OF_STEPS =
  'You cannot run more code. Give your best answer from what you have, and say that it is unverified.';

/**
 * A recursive language model (arXiv 2512.24601): it reaches tools and large texts only through code,
 * so that they need never be in its prompt. `stop` ends any code that is still running.
 */
export function rlmEngine(model: Model, settings: Brief & { maxSteps: number }, stop: () => void): Engine {
  const loop = toolLoop(model, {
    maxSteps: settings.maxSteps,
    prompt: (offer, messages, mayCall) => ({
      system: [systemPrompt(settings, offer, model.resultBudget), METHOD, toolList(offer)].join('\n\n'),
      messages: mayCall ? messages : [...messages, { role: 'note', text: OUT_OF_STEPS }],
      tools: offer.tools.filter(({ name }) => name === RUN_CODE),
    }),
  });
  return {
    preload: loop.preload,
    async *reply(request, signal) {
      // Code is the model's thinking, so unlike a tool's job it ends with its reply.
      const forget = onAbort(signal, stop);
      try {
        yield* loop.reply(request, signal);
      } finally {
        forget();
      }
    },
  };
}

function toolList({ tools }: Offer): string {
  const lines = tools
    .filter(({ name }) => name !== RUN_CODE)
    .map(
      ({ name, description, inputSchema: { $schema: _, ...schema } }) =>
        `- ${name}: ${description} Arguments: ${JSON.stringify(schema)}`,
    );
  return lines.length > 0 ? `The tools:\n${lines.join('\n')}` : 'There are no tools.';
}
