import { text } from 'node:stream/consumers';
import { parentPort, workerData } from 'node:worker_threads';
import { parseUpload } from './upload.ts';

const upload = parseUpload(await text(process.stdin), workerData);
parentPort?.postMessage(upload, upload?.file ? [upload.file] : []);
