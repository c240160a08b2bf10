import { Worker } from 'node:worker_threads';
import { messageOf } from '../../base/errors.ts';
import type { Reading } from './thread.ts';

// The process that reads documents. Its thread does the work, so that this one is free to watch the
// memory: a thread's own limits do not count buffers, and a small PDF can unpack into gigabytes of them.

const MOST_MEMORY_MB = 1000;
const WATCH_INTERVAL = 10;

const thread = new Worker(new URL('./thread.js', import.meta.url), {
  resourceLimits: { maxOldGenerationSizeMb: MOST_MEMORY_MB },
});
const answer = (reading: Reading) => process.send?.(reading);
const giveUp = (cause: string) => answer({ fault: cause, isFatal: true });

process.on('message', (file) => thread.postMessage(file));
thread.on('message', answer);
thread.on('error', (error) => giveUp(messageOf(error)));
process.on('disconnect', () => process.exit());

setInterval(() => {
  if (process.memoryUsage.rss() > MOST_MEMORY_MB * 1e6) giveUp(`it takes over ${MOST_MEMORY_MB} MB to read`);
}, WATCH_INTERVAL);
