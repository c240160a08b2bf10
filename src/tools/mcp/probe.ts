import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type DiscoverResult,
  PROTOCOL_VERSION_META_KEY,
} from '@modelcontextprotocol/client';
import { deferred } from '../../base/abort.ts';
import type { Clock } from '../../base/clock.ts';
import { CompereError } from '../../base/errors.ts';
import { isObject, type JsonObject } from '../../base/json.ts';
import { VERSION } from '../../base/package.ts';
import type { Link } from './link.ts';

export const CLIENT_INFO = { name: 'compere', version: VERSION };
export const CAPABILITIES = { elicitation: { form: {}, url: {} } };
export const UNSUPPORTED_VERSION = -32022;

const MODERN = '2026-07-28';
const ENVELOPE = {
  [PROTOCOL_VERSION_META_KEY]: MODERN,
  [CLIENT_INFO_META_KEY]: CLIENT_INFO,
  [CLIENT_CAPABILITIES_META_KEY]: CAPABILITIES,
};

const PING_AFTER_MS = 500;
const WAIT_AFTER_PONG_MS = 300;
const LONGEST_WAIT_MS = { stdio: 5000, sse: 2000, 'streamable-http': 2000 };

/**
 * Asks, on the link that will then be used, whether the server speaks the stateless revision.
 * Any other outcome means that it does not: an error, nonsense or silence.
 */
export class Probe {
  /** The server's answer if it is modern. It can still come after `decided`. */
  discovered: DiscoverResult | undefined;
  /** Resolves when waiting any longer is pointless. Rejects only if the server wants a login. */
  readonly decided: Promise<void>;

  readonly #link: Link;
  readonly #clock: Clock;
  readonly #done = deferred<CompereError | undefined>();
  readonly #timers: (() => void)[] = [];
  #askedAgain = false;

  constructor(link: Link, clock: Clock) {
    this.#link = link;
    this.#clock = clock;
    this.#timers.push(clock.after(LONGEST_WAIT_MS[link.kind], () => this.giveUp()));
    // A process that ignores the probe looks like one that is still starting, until it answers a ping.
    if (link.kind === 'stdio') this.#timers.push(clock.after(PING_AFTER_MS, () => this.#ask('ping')));
    this.decided = this.#done.promise.then((fault) => {
      for (const cancel of this.#timers) cancel();
      if (fault) throw fault;
    });
    this.#ask('server/discover');
  }

  giveUp(): void {
    this.#done.resolve(undefined);
  }

  /** Takes the answers to its own requests, and says whether this was one. */
  take(message: JsonObject): boolean {
    const { id, result, error } = message;
    if (id === 'probe:ping') this.#pong();
    else if (id !== 'probe:server/discover') return false;
    else if (isObject(error) && invitesRetry(error) && !this.#askedAgain) {
      this.#askedAgain = true;
      setImmediate(() => this.#ask('server/discover'));
    } else {
      if (isObject(result) && offersModern(result.supportedVersions)) {
        this.discovered = { capabilities: {}, supportedVersions: [MODERN], ...result };
      }
      this.giveUp();
    }
    return true;
  }

  #pong(): void {
    const cancel = this.#clock.after(WAIT_AFTER_PONG_MS, () => this.giveUp());
    void this.#done.promise.then(cancel);
  }

  #ask(method: string): void {
    this.#link
      .send({ jsonrpc: '2.0', id: `probe:${method}`, method, params: { _meta: ENVELOPE } })
      .catch((error) => {
        this.#done.resolve(
          error instanceof CompereError && error.code === 'unauthorized' ? error : undefined,
        );
      });
  }
}

function offersModern(versions: unknown): boolean {
  return Array.isArray(versions) && versions.includes(MODERN);
}

function invitesRetry({ code, data }: JsonObject): boolean {
  return code === UNSUPPORTED_VERSION && isObject(data) && offersModern(data.supported);
}
