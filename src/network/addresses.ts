import { isIP, isIPv6 } from 'node:net';
import { domainToASCII } from 'node:url';
import ipaddr from 'ipaddr.js';
import { usageError } from '../base/errors.ts';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** One entry of `--allow-address`: a name or a range, on one port or on all. */
export interface Allowance {
  name?: string;
  range?: [Address, number];
  port?: number;
}

/** Where a connection would go. `host` is as the URL gave it, and `address` what that stands for. */
interface Destination {
  host: string;
  address: string;
  port: number;
}

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');
/** Azure's service for its own machines, which lies in a public range. */
const WIRE_SERVER = '168.63.129.16';
const ENTRY = /^(?:\[(?<bracketed>.+)\]|(?<bare>[^/]+?))(?:\/(?<bits>\d+))?(?::(?<port>\d+))?$/;
const HOST_NAME = /^([\w-]+\.)*[a-z_][\w-]*$/;

export function isPublic(address: string): boolean {
  const parsed = unwrap(address);
  if (parsed.range() !== 'unicast') return false;
  return parsed.kind() === 'ipv4' ? parsed.toString() !== WIRE_SERVER : parsed.match(GLOBAL_IPV6);
}

export function mayReach({ host, address, port }: Destination, allowances: readonly Allowance[]): boolean {
  const parsed = unwrap(address);
  const covers = ({ name, range }: Allowance) =>
    range ? parsed.kind() === range[0].kind() && parsed.match(range) : name === host.replace(/\.$/, '');
  return isPublic(address) || allowances.some((entry) => covers(entry) && (entry.port ?? port) === port);
}

/** The addresses that a host stands for without asking any name server. */
export function evidentAddresses(host: string): string[] {
  if (isIP(host)) return [host];
  return /(^|\.)localhost\.?$/.test(host) ? ['127.0.0.1', '::1'] : [];
}

export function parseAllowance(entry: string): Allowance {
  const parts = ENTRY.exec(isIPv6(entry) ? `[${entry}]` : entry)?.groups ?? {};
  const host = parts.bracketed ?? parts.bare ?? '';
  const port = parts.port ? Number(parts.port) : undefined;
  const name = domainToASCII(host).replace(/\.$/, '');
  if (port === undefined || (port > 0 && port < 2 ** 16)) {
    if (!parts.bits && HOST_NAME.test(name)) return { name, port };
    if (!parts.bits && isIP(host)) {
      const address = unwrap(host);
      return { range: [address, address.toByteArray().length * 8], port };
    }
    const range = `${host}/${parts.bits}`;
    if (isIP(host) && ipaddr.isValidCIDR(range)) return { range: ipaddr.parseCIDR(range), port };
  }
  throw usageError(
    `"${entry}" in --allow-address or COMPERE_ALLOW_ADDRESS is not an address, a range or a host name.`,
    'Write it like 10.0.0.5, 10.0.0.0/8, tools.internal:8080 or [::1]:8080.',
  );
}

/** An IPv6 address that only carries an IPv4 one is judged as that. */
function unwrap(address: string): Address {
  const parsed = ipaddr.process(address);
  const isNat64 = parsed.kind() === 'ipv6' && parsed.match(NAT64);
  return isNat64 ? ipaddr.fromByteArray(parsed.toByteArray().slice(-4)) : parsed;
}
