export type ErrorCode =
  /** Bad flags, config or input. The command exits 2. */
  'usage' | 'missing' | 'conflict' | 'unreachable' | 'unauthorized' | 'refused' | 'timeout' | 'failed';

/** A failure that a person can act on: `message` names the cause and `remedy` what to do. */
export class CompereError extends Error {
  override readonly name = 'CompereError';
  readonly code: ErrorCode;
  readonly remedy: string | undefined;
  readonly retryable: boolean;

  constructor(
    code: ErrorCode,
    message: string,
    details: { remedy?: string; retryable?: boolean; cause?: unknown } = {},
  ) {
    super(message, { cause: details.cause });
    this.code = code;
    this.remedy = details.remedy;
    this.retryable = details.retryable ?? false;
  }
}

export function usageError(message: string, remedy: string): CompereError {
  return new CompereError('usage', message, { remedy });
}

/** Nothing goes by an id that was asked for. */
export function noSuch(kind: string, remedy: string): CompereError {
  return new CompereError('missing', `There is no such ${kind}.`, { remedy });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The cause and, when one is known, the remedy. */
export function explain(error: unknown): string {
  const remedy = error instanceof CompereError ? error.remedy : undefined;
  return remedy ? `${messageOf(error)} ${remedy}` : messageOf(error);
}

/** Tells the operator of something that went wrong without stopping anything. */
export type Warn = (message: string) => void;

/** Gives each different warning once. */
export function onceEach(warn: Warn): Warn {
  const given = new Set<string>();
  return (message) => {
    if (!given.has(message)) warn(message);
    given.add(message);
  };
}
