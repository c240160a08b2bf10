/** Waits for `work`, but throws the signal's reason as soon as it aborts. The work itself goes on. */
export function until<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = onAbort(signal, () => reject(signal.reason));
    work.then(resolve, reject).finally(stop);
  });
}

/** Calls `listener` on abort, at once if that has happened. Returns the way to stop listening. */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  if (signal.aborted) listener();
  else signal.addEventListener('abort', listener, { once: true });
  return () => signal.removeEventListener('abort', listener);
}

/** A reason for work that has simply finished. With none, each abort makes an exception and its stack. */
export const DONE = new DOMException('The work is done.', 'AbortError');

/** A branch of the abort tree. Abort it when its work is done too, so that the parent lets go of it. */
export function branch(parent: AbortSignal): AbortController {
  const child = new AbortController();
  const stop = onAbort(parent, () => child.abort(parent.reason));
  onAbort(child.signal, stop);
  return child;
}

/** Runs `work` on a branch of its own, which is aborted when the work is done. */
export function within<T>(parent: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const child = branch(parent);
  return work(child.signal).finally(() => child.abort(DONE));
}

export interface Deferred<T> {
  promise: Promise<T>;
  resolve(value: T): void;
}

export function deferred<T = void>(): Deferred<T> {
  let resolve!: (value: T) => void;
  const promise = new Promise<T>((settle) => (resolve = settle));
  return { promise, resolve };
}
