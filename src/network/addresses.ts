import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

/** Loopback, private, shared, link-local, benchmarking, multicast and reserved. Documentation ranges count as public. */
const PRIVATE = [
  ...['0.0.0.0/8', '10.0.0.0/8', '100.64.0.0/10', '127.0.0.0/8', '169.254.0.0/16', '172.16.0.0/12', '192.0.0.0/24'],
  ...['192.168.0.0/16', '198.18.0.0/15', '224.0.0.0/3', '::/96', '64:ff9b:1::/48', 'fc00::/7', 'fe80::/9', 'ff00::/8'],
].map((range) => ipaddr.parseCIDR(range));
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');

/** Returns the IPv4 address inside a mapped, NAT64 or 6to4 address, and any other address as it is. */
function unwrapIpv6(text: string): ipaddr.IPv4 | ipaddr.IPv6 {
  // ipaddr.js would misread `::1.2.3.4` as a mapped address, so URL first rewrites it in hexadecimal.
  const address = ipaddr.IPv6.parse(withoutBrackets(new URL(`http://[${text}]`).hostname));
  const bytes = address.toByteArray();
  if (address.isIPv4MappedAddress() || address.match(NAT64)) return ipaddr.fromByteArray(bytes.slice(12));
  return address.range() === '6to4' ? ipaddr.fromByteArray(bytes.slice(2, 6)) : address;
}

export function withoutBrackets(hostname: string): string {
  return hostname.replace(/^\[|\]$/g, '');
}

/** Takes an address, or a host name as a URL spells it. Returns undefined for a name that must be looked up. */
export function isPrivateHost(hostname: string): boolean | undefined {
  const text = withoutBrackets(hostname).replace(/%.*/, '');
  if (!isIP(text)) return /(^|\.)localhost\.?$/i.test(hostname) ? true : undefined;
  return ipaddr.subnetMatch(isIP(text) === 6 ? unwrapIpv6(text) : ipaddr.parse(text), { PRIVATE }) === 'PRIVATE';
}
