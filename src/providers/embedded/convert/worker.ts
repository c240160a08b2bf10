import { parentPort, workerData } from 'node:worker_threads';
import { convertSmolLM } from './smollm.ts';

await convertSmolLM(workerData, (bytes) => parentPort?.postMessage(bytes));
