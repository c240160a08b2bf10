import { CompereError, type ErrorCode, explain, messageOf } from '../base/errors.ts';
import type { Role } from '../protocol/events.ts';

export const UNKNOWN_OUTCOME = 'It is not known whether it took effect.';
const LAST_OUTPUT = / Its last output: "(?:[^"\\]|\\.)*"/g;

/** A tool's server failed, and not the tool. The message may name hosts and commands, so it is the operator's. */
export class ServerFault extends CompereError {
  readonly mayHaveRun: boolean;

  constructor(code: ErrorCode, message: string, details: { mayHaveRun: boolean; remedy?: string }) {
    super(code, message, details);
    this.mayHaveRun = details.mayHaveRun;
  }
}

/** A call may or may not have taken effect, and the message holds nothing of the operator's. */
export class UnknownOutcome extends Error {}

/** Quotes what a program last wrote to stderr, in a form that `faultForModel` can take out again. */
export function lastOutput(words: string): string {
  return words && ` Its last output: ${JSON.stringify(words)}`;
}

/** A model repeats what it is told, so with a visitor it gets nothing about the operator's servers. */
export function faultForModel(fault: string, role: Role): string {
  return role === 'operator' ? fault.replace(LAST_OUTPUT, '') : 'It cannot be used just now.';
}

/** Why a call failed: `text` is for the model or an app, and `detail` has what only the operator may know. */
export function describeFailure(error: unknown, role: Role): { text: string; detail?: string } {
  if (!(error instanceof ServerFault)) return { text: messageOf(error) };
  const detail = explain(error);
  if (role !== 'operator') {
    const outcome = error.mayHaveRun ? UNKNOWN_OUTCOME : 'The call did not run.';
    return { text: `The service behind this tool has a fault. ${outcome}`, detail };
  }
  const text = faultForModel(detail, role);
  return text === detail ? { text } : { text, detail };
}
