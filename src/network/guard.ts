import dns from 'node:dns';
import type { LookupFunction } from 'node:net';
import { AddressRefused } from '../base/http.ts';
import { type Allowance, evidentAddresses, mayReach, parseAllowance } from './addresses.ts';

/** Keeps connections away from private addresses, but for those that the operator has listed. */
export class AddressGuard {
  readonly #allowances: Allowance[];

  constructor(allowed: readonly string[]) {
    this.#allowances = allowed.map(parseAllowance);
  }

  /** Judges the URL as it is written, and looks no name up. */
  refusal(url: URL): AddressRefused | undefined {
    const addresses = evidentAddresses(hostOf(url));
    const isBarred = addresses.length > 0 && !addresses.some((address) => this.#permits(url, address));
    return isBarred ? refused(url) : undefined;
  }

  /**
   * The `lookup` for a connection to the URL. The socket gets only the addresses that passed, so a name
   * cannot change its answer in between. Node looks no literal address up, so a barred one throws here.
   */
  lookupFor(url: URL): LookupFunction {
    const refusal = this.refusal(url);
    if (refusal) throw refusal;
    return (host, options, answer) =>
      dns.lookup(host, { ...options, all: true }, (error, found) => {
        if (error) return answer(error, []);
        const permitted = found.filter(({ address }) => this.#permits(url, address));
        const [first] = permitted;
        if (!first) answer(refused(url), []);
        else if (options.all) answer(null, permitted);
        else answer(null, first.address, first.family);
      });
  }

  #permits(url: URL, address: string): boolean {
    return mayReach({ host: hostOf(url), address, port: portOf(url) }, this.#allowances);
  }
}

export function hostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$/g, '');
}

export function portOf({ port, protocol }: URL): number {
  return Number(port || (/^(https|wss):$/.test(protocol) ? 443 : 80));
}

/** It does not say what a name stands for, since a visitor may read it. */
function refused(url: URL): AddressRefused {
  return new AddressRefused(
    'refused',
    `${url.host} is not a public address, and its URL came over the network. ` +
      `The operator can list ${url.hostname}:${portOf(url)} in --allow-address or COMPERE_ALLOW_ADDRESS.`,
  );
}
