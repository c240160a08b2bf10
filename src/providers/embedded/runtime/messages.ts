import type { ErrorCode } from '../../../base/errors.ts';
import type { ModelEvent, Prompt } from '../../../reasoning/model.ts';

/** What the model's process is started with. */
export interface Setup {
  engineUrl: string;
  path: string;
  chatTemplate?: string;
  stateFile: string;
  maxTokens?: number;
}

/** `load` does nothing, but like every job it ends only once the model has loaded. */
export type Job = { type: 'load' } | { type: 'preload' | 'generate'; prompt: Prompt };

export type Request = { id: number } & (Job | { type: 'abort' });

export type Report = { id: number } & (
  | { type: 'event'; event: ModelEvent }
  | { type: 'done' }
  | { type: 'failed'; code: ErrorCode; message: string; remedy?: string }
);
