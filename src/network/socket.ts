import type { ClientRequestArgs } from 'node:http';
import type { OpenSocket } from '../assets/types.ts';
import { onAbort } from '../base/abort.ts';
import type { Ms } from '../base/clock.ts';
import { Channel } from '../base/flow.ts';
import type { AddressGuard } from './guard.ts';

const LONGEST_HANDSHAKE: Ms = 10_000;
/** Minutes of speech, in one message or waiting to be sent. */
const MOST_BYTES = 16 * 2 ** 20;

/** Every WebSocket that Compere opens leaves through here. It follows no redirect, so keys stay with their host. */
export function createOpenSocket(guard?: AddressGuard): OpenSocket {
  return async (url, headers, signal) => open(url, { headers, lookup: guard?.lookupFor(url) }, signal);
}

/** For the addresses that the operator gave. */
export const outboundSocket = createOpenSocket();

async function open(url: URL, options: ClientRequestArgs, signal: AbortSignal): ReturnType<OpenSocket> {
  const { WebSocket } = await import('ws');
  signal.throwIfAborted();
  const socket = new WebSocket(url, {
    ...options,
    handshakeTimeout: LONGEST_HANDSHAKE,
    maxPayload: MOST_BYTES,
    perMessageDeflate: false,
  });
  const received = new Channel<string>();
  let ending: unknown;
  async function* messages() {
    yield* received;
    throw ending;
  }
  const send = (data: string | Uint8Array) =>
    socket.bufferedAmount > MOST_BYTES ? socket.terminate() : socket.send(data);

  return new Promise((resolve, reject) => {
    const stop = onAbort(signal, () => {
      received.fail(signal.reason);
      reject(signal.reason);
      // The farewell is written at once, and its answer is not worth waiting for.
      socket.close(1000);
      socket.terminate();
    });
    socket.on('open', () => resolve({ send, messages: messages() }));
    socket.on('message', (data) => received.push(String(data)));
    socket.on('error', (error) => (ending ??= error));
    socket.on('close', (code, reason) => {
      ending ??= new Error(`closed with code ${code} ${reason}`.trim());
      stop();
      received.close();
      reject(ending);
    });
    socket.on('unexpected-response', (_, answer) => {
      const refuse = (body: unknown = '') => {
        resolve({ status: answer.statusCode ?? 0, body: String(body) });
        socket.terminate();
      };
      answer.once('data', refuse).once('end', refuse);
    });
  });
}
