import type { Answer, Question } from '../protocol/questions.ts';

export interface Response {
  /** Undefined when the question was withdrawn. */
  answer?: Answer;
  /** What the person said, when it was more than a plain answer. */
  words?: string;
}

/** Puts a question to the person on behalf of a call. Only their own input can answer it. */
export type Ask = (call: string, question: Question, signal: AbortSignal) => Promise<Response>;
