import http, { type ClientRequest, type ClientRequestArgs, type OutgoingHttpHeaders } from 'node:http';
import https from 'node:https';
import { isIP, type LookupFunction, type Socket } from 'node:net';
import type { Ms } from '../base/clock.ts';
import { type AddressGuard, hostOf, portOf } from './guard.ts';

const LONGEST_CONNECT: Ms = 10_000;
/** Longer than the pauses between turns. A server that announces a shorter limit is obeyed. */
const LONGEST_IDLE: Ms = 90_000;
const POOL = { keepAlive: true, keepAliveMsecs: 15_000, timeout: LONGEST_IDLE };

class PlainPool extends http.Agent {
  override createConnection(options: ClientRequestArgs): Socket {
    return opening(super.createConnection(options) as Socket, 'connect');
  }
}

/** It can also shake hands with a server before there is anything to ask of it. */
class SecurePool extends https.Agent {
  /** By host and port, the way to take a connection that has not been used yet. */
  readonly #spares = new Map<string, () => Socket>();

  override createConnection(options: https.RequestOptions): Socket {
    const take = this.#spares.get(`${options.host}:${options.port}`);
    return take?.() ?? opening(super.createConnection(options) as Socket, 'secureConnect');
  }

  prepare(host: string, port: number, lookup: LookupFunction | undefined): void {
    const place = `${host}:${port}`;
    const isIdle = Object.keys(this.freeSockets).some((name) => name.startsWith(`${place}:`));
    if (isIdle || this.#spares.has(place)) return;
    const socket = this.createConnection({ host, port, lookup, servername: isIP(host) ? '' : host });
    const endings = ['data', 'end', 'error', 'timeout'];
    const drop = () => {
      if (this.#spares.get(place) === take) this.#spares.delete(place);
      socket.destroy();
    };
    const take = () => {
      this.#spares.delete(place);
      for (const ending of endings) socket.off(ending, drop);
      return socket.ref();
    };
    for (const ending of endings) socket.on(ending, drop);
    socket.setNoDelay().setTimeout(LONGEST_IDLE).unref();
    this.#spares.set(place, take);
  }
}

/** Every outbound socket passes through here before anything is written to it. */
function opening(socket: Socket, opened: 'connect' | 'secureConnect'): Socket {
  const giveUp = () =>
    socket.destroy(Object.assign(new Error('connect ETIMEDOUT'), { code: 'ETIMEDOUT', syscall: 'connect' }));
  const timer = setTimeout(giveUp, LONGEST_CONNECT).unref();
  const stop = () => clearTimeout(timer);
  return socket.once(opened, stop).once('close', stop);
}

/** Kept connections. Each guard has its own, so that none is handed one that it would have refused. */
export class Connections {
  readonly #plain = new PlainPool(POOL);
  readonly #secure = new SecurePool(POOL);
  readonly #guard: AddressGuard | undefined;

  constructor(guard: AddressGuard | undefined) {
    this.#guard = guard;
  }

  request(url: URL, method: string, headers: OutgoingHttpHeaders): ClientRequest {
    const options = { method, headers, lookup: this.#guard?.lookupFor(url) };
    return url.protocol === 'https:'
      ? https.request(url, { ...options, agent: this.#secure })
      : http.request(url, { ...options, agent: this.#plain });
  }

  /** Opens a connection for the next request unless one is waiting. Without TLS there is too little to gain. */
  preconnect(url: URL): void {
    if (url.protocol !== 'https:' || this.#guard?.refusal(url)) return;
    this.#secure.prepare(hostOf(url), portOf(url), this.#guard?.lookupFor(url));
  }
}
