import type { IncomingMessage } from 'node:http';
import ipaddr from 'ipaddr.js';
import proxyAddress from 'proxy-addr';
import { usageError } from '../base/errors.ts';

/** Whether the machine at an address, so many hops from us, may say whom it forwards. */
export type Trust = (address: string, hop: number) => boolean;

/** With no list, a server that has a public URL trusts one proxy, if that is on a private network. */
export function trustIn(proxies: readonly string[] | undefined, isProxied: boolean): Trust {
  try {
    if (proxies) return proxyAddress.compile([...proxies]);
  } catch {
    throw usageError('--trust-proxy takes IP addresses and ranges.', 'Write them like 10.0.0.0/8.');
  }
  const isNear = proxyAddress.compile(['loopback', 'linklocal', 'uniquelocal', '100.64.0.0/10']);
  return (address, hop) => isProxied && hop === 0 && isNear(address, hop);
}

/** An IPv6 client has a whole /64 to choose from, and some proxies add a port that changes each time. */
export function clientAddress(request: IncomingMessage, trust: Trust): string {
  const text = (proxyAddress(request, trust) ?? '').replace(/^\[(.*)\].*|^([\d.]+):\d+$/, '$1$2');
  if (!ipaddr.isValid(text)) return text;
  const address = ipaddr.process(text);
  return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(':') : address.toString();
}
