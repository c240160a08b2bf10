import type { WebSocket } from 'ws';
import { type Ms, sleepUntil } from '../base/time.ts';

/** Sends messages in order, each no sooner than its time. */
export class Outbox {
  readonly #socket: WebSocket;
  #queue = Promise.resolve();

  constructor(socket: WebSocket) {
    this.#socket = socket;
  }

  send(time: Ms, message: object): void {
    const text = JSON.stringify(message);
    this.#queue = this.#queue.then(() => sleepUntil(time)).then(() => this.#socket.send(text));
  }

  close(): void {
    void this.#queue.then(() => this.#socket.close(1000));
  }
}
