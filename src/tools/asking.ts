import type { JsonObject } from '../base/json.ts';
import type { Answer, Question } from '../protocol/questions.ts';
import type { ToolDefinition } from './source.ts';

/** A question. An approval comes with what its spoken form is made from, which is neither logged nor shown. */
export type Asked =
  | Exclude<Question, { kind: 'approval' }>
  | (Extract<Question, { kind: 'approval' }> & {
      spoken: { definition: ToolDefinition; arguments: JsonObject };
    });

export interface Response {
  /** Undefined when the question was withdrawn. */
  answer?: Answer;
  /** What the person said, when it was more than a plain answer. */
  words?: string;
}

/** Puts a question to the person on behalf of a call. Only their own input can answer it. */
export type Ask = (call: string, question: Asked, signal: AbortSignal) => Promise<Response>;
