import http, { type ClientRequest, type ClientRequestArgs, type OutgoingHttpHeaders } from 'node:http';
import https from 'node:https';
import { isIP, type Socket } from 'node:net';
import { urlToHttpOptions } from 'node:url';
import type { Ms } from '../base/clock.ts';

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

  prepare(host: string, port: number): void {
    const place = `${host}:${port}`;
    const isIdle = Object.keys(this.freeSockets).some((name) => name.startsWith(`${place}:`));
    if (isIdle || this.#spares.has(place)) return;
    const socket = this.createConnection({ host, port, servername: isIP(host) ? '' : host });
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

const plain = new PlainPool(POOL);
const secure = new SecurePool(POOL);

/** Every outbound socket passes through here before anything is written to it. */
function opening(socket: Socket, opened: 'connect' | 'secureConnect'): Socket {
  const giveUp = () =>
    socket.destroy(Object.assign(new Error('connect ETIMEDOUT'), { code: 'ETIMEDOUT', syscall: 'connect' }));
  const timer = setTimeout(giveUp, LONGEST_CONNECT).unref();
  const stop = () => clearTimeout(timer);
  return socket.once(opened, stop).once('close', stop);
}

/** Starts a request, on a kept connection if there is one. */
export function openRequest(url: URL, method: string, headers: OutgoingHttpHeaders): ClientRequest {
  return url.protocol === 'https:'
    ? https.request(url, { method, headers, agent: secure })
    : http.request(url, { method, headers, agent: plain });
}

/** Opens a connection for the next request unless one is waiting. Without TLS there is too little to gain. */
export function preconnect(address: string): void {
  const { protocol, hostname, port } = urlToHttpOptions(new URL(address));
  if (protocol === 'https:' && hostname) secure.prepare(hostname, Number(port ?? 443));
}
