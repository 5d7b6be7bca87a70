import { BlockList, isIP } from 'node:net';

/** Loopback, private, shared, link-local, benchmarking, multicast and reserved. */
const PRIVATE_V4: readonly (readonly [string, number])[] = [
  ['0.0.0.0', 8],
  ['10.0.0.0', 8],
  ['100.64.0.0', 10],
  ['127.0.0.0', 8],
  ['169.254.0.0', 16],
  ['172.16.0.0', 12],
  ['192.0.0.0', 24],
  ['192.168.0.0', 16],
  ['198.18.0.0', 15],
  ['224.0.0.0', 3],
];
const PRIVATE_V6: readonly (readonly [string, number])[] = [
  ['::', 96],
  ['64:ff9b:1::', 48],
  ['fc00::', 7],
  ['fe80::', 9],
  ['ff00::', 8],
];

const PRIVATE = new BlockList();
for (const [network, bits] of PRIVATE_V6) PRIVATE.addSubnet(network, bits, 'ipv6');
for (const [network, bits] of PRIVATE_V4) {
  // The list itself sees through `::ffff:`, but not through NAT64 and 6to4, which carry an IPv4 address too.
  const [a = 0, b = 0, c = 0] = network.split('.').map(Number);
  PRIVATE.addSubnet(network, bits, 'ipv4');
  PRIVATE.addSubnet(`64:ff9b::${network}`, 96 + bits, 'ipv6');
  PRIVATE.addSubnet(`2002:${(256 * a + b).toString(16)}:${(256 * c).toString(16)}::`, 16 + bits, 'ipv6');
}

export function withoutBrackets(hostname: string): string {
  return hostname.replace(/^\[|\]$/g, '');
}

/** Takes an address, or a host name as a URL spells it. Undefined for a name that only a lookup can tell. */
export function isPrivateHost(hostname: string): boolean | undefined {
  const address = withoutBrackets(hostname).replace(/%.*/, '');
  const family = isIP(address);
  if (family !== 0) return PRIVATE.check(address, family === 4 ? 'ipv4' : 'ipv6');
  return /(^|\.)localhost\.?$/i.test(hostname) ? true : undefined;
}
