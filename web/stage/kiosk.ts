import type { CompereClient } from '../client/client.ts';
import { isClosed } from '../client/view.ts';

/** With no server to say that the visitor has gone, the screen is cleared after this long. */
const LONGEST_OUTAGE_MS = 60_000;

/** Starts over when a conversation ends. One that nobody has touched has nothing to forget, and is kept. */
export function tendKiosk(client: CompereClient, startOver: () => void): void {
  const done = { signal: client.closed };
  let touched = false;
  let outage: ReturnType<typeof setTimeout> | undefined;

  for (const type of ['pointerdown', 'keydown']) addEventListener(type, () => (touched = true), done);
  addEventListener('pagehide', () => client.end(), done);
  client.on('user', () => (touched = true));
  client.on('idle', ({ endsIn }) => endsIn !== null && !touched && client.keepAlive());
  client.subscribe((view) => {
    if (isClosed(view)) return queueMicrotask(startOver);
    if (view.connection !== 'open') return void (outage ??= setTimeout(startOver, LONGEST_OUTAGE_MS));
    clearTimeout(outage);
    outage = undefined;
  });
  client.closed.addEventListener('abort', () => clearTimeout(outage));
}
