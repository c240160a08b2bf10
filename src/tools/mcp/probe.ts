import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type DiscoverResult,
  PROTOCOL_VERSION_META_KEY,
} from '@modelcontextprotocol/client';
import { deferred, until } from '../../base/abort.ts';
import type { Clock } from '../../base/clock.ts';
import type { CompereError } from '../../base/errors.ts';
import { isObject, type JsonObject } from '../../base/json.ts';
import { VERSION } from '../../base/package.ts';
import { APP_MEDIA_TYPE } from '../../protocol/apps.ts';
import { faultOf } from './faults.ts';
import type { Link } from './link.ts';

export const CLIENT_INFO = { name: 'compere', version: VERSION };
export const CAPABILITIES = {
  elicitation: { form: {}, url: {} },
  extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: [APP_MEDIA_TYPE] } },
};
export const UNSUPPORTED_VERSION = -32022;

const MODERN = '2026-07-28';
const ENVELOPE = {
  [PROTOCOL_VERSION_META_KEY]: MODERN,
  [CLIENT_INFO_META_KEY]: CLIENT_INFO,
  [CLIENT_CAPABILITIES_META_KEY]: CAPABILITIES,
};

const WAIT_MS = { http: 2000, stdio: 5000, beforePing: 500, afterPong: 300 };

/**
 * Asks, on the link that will then be used, whether the server speaks the stateless revision.
 * Any other outcome means that it does not: an error, nonsense or silence.
 */
export class Probe {
  readonly #link: Link;
  readonly #clock: Clock;
  readonly #outcome = deferred<{ discovered?: DiscoverResult; fault?: CompereError }>();
  #onpong: (() => void) | undefined;
  #askedAgain = false;

  constructor(link: Link, clock: Clock) {
    this.#link = link;
    this.#clock = clock;
    this.#ask('server/discover');
  }

  /** The server's answer, if it is modern and comes in time. Rejects if the server wants a login. */
  async wait(signal: AbortSignal): Promise<DiscoverResult | undefined> {
    const silence = deferred<undefined>();
    const giveUpAfter = (delay: number) => this.#clock.after(delay, () => silence.resolve(undefined));
    const isProcess = this.#link.kind === 'stdio';
    const timers = [giveUpAfter(isProcess ? WAIT_MS.stdio : WAIT_MS.http)];
    // A process that ignores the probe looks like one that is still starting, until it answers a ping.
    if (isProcess) timers.push(this.#clock.after(WAIT_MS.beforePing, () => this.#ask('ping')));
    this.#onpong = () => timers.push(giveUpAfter(WAIT_MS.afterPong));
    try {
      const outcome = await until(Promise.race([this.#outcome.promise, silence.promise]), signal);
      if (outcome?.fault?.code === 'unauthorized') throw outcome.fault;
      return outcome?.discovered;
    } finally {
      this.#onpong = undefined;
      for (const cancel of timers) cancel();
    }
  }

  end(fault?: CompereError): void {
    this.#outcome.resolve({ fault });
  }

  /** Takes the answers to its own requests, and says whether this was one. */
  take({ id, result, error }: JsonObject): boolean {
    if (id === 'probe:ping') this.#onpong?.();
    else if (id !== 'probe:server/discover') return false;
    else if (isObject(result) && offersModern(result.supportedVersions)) {
      this.#outcome.resolve({ discovered: { capabilities: {}, supportedVersions: [MODERN], ...result } });
    } else if (isObject(error) && invitesRetry(error) && !this.#askedAgain) {
      this.#askedAgain = true;
      setImmediate(() => this.#ask('server/discover'));
    } else this.end();
    return true;
  }

  #ask(method: string): void {
    this.#link
      .send({ jsonrpc: '2.0', id: `probe:${method}`, method, params: { _meta: ENVELOPE } })
      .catch((error) => this.end(faultOf(error)));
  }
}

function offersModern(versions: unknown): boolean {
  return Array.isArray(versions) && versions.includes(MODERN);
}

function invitesRetry({ code, data }: JsonObject): boolean {
  return code === UNSUPPORTED_VERSION && isObject(data) && offersModern(data.supported);
}
