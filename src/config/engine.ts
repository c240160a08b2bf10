import { type CompereError, usageError } from '../base/errors.ts';
import type { Agent } from './agent.ts';

/** Why the agent's models cannot run its engine, if they cannot. */
export function engineFault(
  agent: Pick<Agent, 'engine' | 'mode' | 'model' | 'fallbackModel'>,
): CompereError | undefined {
  if (agent.engine !== 'rlm' || agent.mode === 'ttt') return undefined;
  const problem = 'The rlm engine needs a model that can write code, and the embedded model cannot.';
  if (agent.model.provider === 'embedded')
    return usageError(
      problem,
      'Name a larger model with --llm-model or llm_model, or use the native engine.',
    );
  if (agent.fallbackModel?.provider === 'embedded')
    return usageError(problem, 'Name a larger fallback model or none, or use the native engine.');
  return undefined;
}
