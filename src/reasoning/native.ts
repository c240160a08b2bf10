import type { Engine } from './engine.ts';
import type { Model } from './model.ts';
import { type Brief, systemPrompt } from './system-prompt.ts';
import { toolLoop } from './tool-loop.ts';

/** The model is offered the tools, and calls them itself. */
export function nativeEngine(model: Model, settings: Brief & { maxSteps: number }): Engine {
  return toolLoop(model, {
    maxSteps: settings.maxSteps,
    prompt: (offer, messages) => ({
      system: systemPrompt(settings, offer, model.resultBudget),
      messages,
      tools: offer.tools,
      isPersonal: settings.isPersonal,
    }),
  });
}
