import { until } from '../../../base/abort.ts';
import type { Ms } from '../../../base/clock.ts';
import { CompereError } from '../../../base/errors.ts';
import type { Fetch } from '../../../base/http.ts';
import type { HttpTransport, Origin } from '../../../config/agent.ts';
import { basicAuthorization } from '../../../config/secrets.ts';
import type { Vault } from '../../../store/vault.ts';
import { faultOf, networkFault } from '../faults.ts';
import { type Account, accountName, type Challenge, scopesOf } from './account.ts';
import type { OAuthServices } from './grants.ts';

/** How soon a login or logout in another process is noticed when the server has not refused us. */
const REREAD_MS = 5000;
const TOKENS_REMEMBERED = 8;
/** The transport sets these itself. */
const RESERVED_HEADER = /^(content-(type|length)|accept|host|connection|transfer-encoding)$/i;

/** Signs the requests to one server. It renews tokens, but never starts a login. */
export class Credentials {
  /** The latest tokens, for blanking. */
  tokens: string[] = [];

  readonly #transport: HttpTransport;
  readonly #headers: [string, string][];
  readonly #label: string;
  readonly #services: OAuthServices;
  /** An entry from the network must not borrow the operator's login, so it has no vault. */
  readonly #vault: Vault | undefined;
  /** Whether the entry brings its own Authorization header. */
  readonly #fixed: boolean;
  #account: Account = {};
  #rereadAt: Ms = Number.NEGATIVE_INFINITY;
  #changes: Promise<unknown> = Promise.resolve();

  constructor(
    transport: HttpTransport,
    origin: Origin,
    label: string,
    services: OAuthServices & { vault: Vault },
  ) {
    this.#transport = transport;
    this.#label = label;
    this.#services = services;
    const basic = URL.canParse(transport.url) ? basicAuthorization(new URL(transport.url)) : undefined;
    const headers = Object.entries({ ...(basic && { Authorization: basic }), ...transport.headers });
    this.#headers = headers.filter(([name]) => !RESERVED_HEADER.test(name));
    this.#fixed = headers.some(([name]) => name.toLowerCase() === 'authorization');
    this.#vault = origin === 'operator' && !this.#fixed ? services.vault : undefined;
  }

  /** A request that was turned away for its token has not run, so it is sent once more with a new one. */
  readonly fetch: Fetch = async (input, init = {}) => {
    const url = input instanceof Request ? input.url : input;
    const waitFor = <T>(work: Promise<T>) => (init.signal ? until(work, init.signal) : work);
    const used = await waitFor(this.#accessToken());
    let response = await this.#send(url, init, used);
    if (!wantsToken(response)) return response;
    await response.body?.cancel();
    if (this.#fixed) throw this.#refusal(response);

    const challenge = (await import('./grants.ts')).challengeOf(response);
    const renewed = await waitFor(this.#renew(used, challenge, response.status === 403));
    if (renewed === undefined || renewed === used) throw this.#refusal(response, challenge);
    response = await this.#send(url, init, renewed);
    if (!wantsToken(response)) return response;
    await response.body?.cancel();
    const next = (await import('./grants.ts')).challengeOf(response);
    if (response.status === 403) await this.#change(async (account) => withDemand(account, next));
    throw this.#refusal(response, next);
  };

  async settled(): Promise<void> {
    await this.#changes;
  }

  get #isClient(): boolean {
    return this.#transport.oauth?.grant === 'client_credentials';
  }

  async #send(url: string | URL, init: RequestInit, token: string | undefined): Promise<Response> {
    const headers = new Headers(init.headers);
    for (const [name, value] of this.#headers) headers.set(name, value);
    if (token) headers.set('authorization', `Bearer ${token}`);
    try {
      return await this.#services.fetch(url, { ...init, headers });
    } catch (error) {
      throw init.signal?.aborted ? error : networkFault(error, url);
    }
  }

  async #accessToken(): Promise<string | undefined> {
    const now = this.#services.clock.now();
    if (now >= this.#rereadAt) await this.#inTurn(() => this.#read());
    const { tokens } = this.#account;
    if (!tokens || now < (tokens.renewAt ?? Number.POSITIVE_INFINITY)) return tokens?.access;
    if (!tokens.refresh && !this.#isClient) return tokens.access;
    // The old token may have a little life left. If not, the server's refusal brings the real error.
    return this.#renew(tokens.access, undefined, false).catch(() => tokens.access);
  }

  /** A token other than `stale`, if one can be had without a person. */
  async #renew(stale: string | undefined, challenge: Challenge | undefined, tooNarrow: boolean) {
    const { grantToClient, refresh } = await import('./grants.ts');
    const { tokens } = await this.#change(async (stored) => {
      const account = tooNarrow && challenge ? withDemand(stored, challenge) : stored;
      // Another call or process may have renewed it while we waited.
      if (account.tokens && account.tokens.access !== stale) return account;
      if (this.#isClient) {
        return grantToClient(this.#transport, account, challenge ?? account.challenge ?? {}, this.#services);
      }
      if (tooNarrow) return account;
      // Some servers refuse only calls, so a login could not learn this by connecting.
      if (!account.tokens && challenge && !account.challenge) {
        const scope = this.#transport.oauth?.scope ?? challenge.scope;
        return { ...account, challenge: { ...challenge, scope } };
      }
      return refresh(account, this.#services);
    }).catch((error) => {
      const { message, remedy } = faultOf(error);
      throw new CompereError('unauthorized', `No token could be had for the server. ${message}`, { remedy });
    });
    return tokens?.access;
  }

  /** Changes the account under the lock, and saves it before anyone can use it. */
  #change(change: (account: Account) => Promise<Account>): Promise<Account> {
    const name = accountName(this.#transport);
    const work = async () => {
      await this.#read();
      const account = await change(this.#account);
      if (account !== this.#account) await this.#vault?.put(name, account);
      return this.#adopt(account);
    };
    return this.#inTurn(() => this.#vault?.locked(name, work) ?? work());
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#changes.then(work);
    this.#changes = result.catch(() => {});
    return result;
  }

  async #read(): Promise<void> {
    // Only we write it, and the cipher vouches for that.
    if (this.#vault) this.#adopt(((await this.#vault.get(accountName(this.#transport))) ?? {}) as Account);
    this.#rereadAt = this.#services.clock.now() + REREAD_MS;
  }

  #adopt(account: Account): Account {
    const held = [account.tokens?.access, account.tokens?.refresh, account.authority?.client.client_secret];
    const all = new Set([...held.filter((secret) => secret !== undefined), ...this.tokens]);
    this.tokens = [...all].slice(0, TOKENS_REMEMBERED);
    return (this.#account = account);
  }

  #refusal({ status }: Response, challenge?: Challenge): CompereError {
    const refuse = (message: string, remedy?: string) =>
      new CompereError('unauthorized', message, { remedy });
    if (!this.#vault || this.#isClient) {
      return refuse(
        `The server refused the credentials (HTTP ${status}).`,
        "Check the entry's token or key.",
      );
    }
    const name = /^[\w.-]+$/.test(this.#label) ? this.#label : JSON.stringify(this.#label);
    const login = `\`compere mcp login ${name}\``;
    if (status === 401) {
      const orKey = this.#headers.length > 0 ? ", or check the entry's key" : '';
      return refuse('The server needs a login (HTTP 401).', `Run ${login}${orKey}.`);
    }
    const asked = scopesOf(this.#account.authority?.scope);
    const missing = scopesOf(challenge?.scope).filter((scope) => !asked.includes(scope));
    // Logging in again for what was already asked for would only go round in a circle.
    if (missing.length === 0) return refuse('The server refused: this account lacks the permission.');
    return refuse(`The server needs a wider login, with the scope ${missing.join(' ')}.`, `Run ${login}.`);
  }
}

function wantsToken({ status, headers }: Response): boolean {
  return (
    status === 401 || (status === 403 && /insufficient_scope/.test(headers.get('www-authenticate') ?? ''))
  );
}

function withDemand(account: Account, demand: Challenge): Account {
  const scope = scopesOf(account.challenge?.scope, demand.scope).join(' ') || undefined;
  const resourceMetadataUrl = demand.resourceMetadataUrl ?? account.challenge?.resourceMetadataUrl;
  return { ...account, challenge: { scope, resourceMetadataUrl } };
}
