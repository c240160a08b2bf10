import type { ServerEvent } from '../protocol/events.ts';

/** Characters. A frame is sent once it is this long. */
const FULL_BATCH = 64 * 1024;

/**
 * Returns a way to send events that puts those of the replay into JSON arrays, since a browser is slow to take
 * thousands of frames. A live event always follows the replay, and sends what is left of it.
 */
export function batchingReplay(send: (frame: string) => void): (event: ServerEvent) => void {
  let replayTo = 0;
  let batch = '';
  return (event) => {
    if (event.type === 'hello') replayTo = event.replayTo;
    const isReplay = 'seq' in event && event.seq <= replayTo;
    if (isReplay) batch += `,${JSON.stringify(event)}`;
    if (batch && (!isReplay || batch.length >= FULL_BATCH)) {
      send(`[${batch.slice(1)}]`);
      batch = '';
    }
    if (!isReplay) send(JSON.stringify(event));
  };
}
