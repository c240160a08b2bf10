import type { ErrorCode } from '../../../base/errors.ts';
import type { ModelEvent, Prompt } from '../../../reasoning/model.ts';

/** What the model's process is started with. */
export interface Setup {
  engineUrl: string;
  path: string;
  chatTemplate?: string;
  /** Where prompts are saved, and what marks those of this model. */
  states: { folder: string; model: string };
}

/** `load` does nothing, but like every job it ends only once the model has loaded. */
export type Job =
  | { type: 'load' }
  | { type: 'preload'; prompt: Prompt }
  | { type: 'generate'; prompt: Prompt; maxTokens?: number };

export type Request = { id: number } & (Job | { type: 'abort' });

export type Report = { id: number } & (
  | { type: 'event'; event: ModelEvent }
  | { type: 'done' }
  | { type: 'failed'; code: ErrorCode; message: string; remedy?: string }
);
