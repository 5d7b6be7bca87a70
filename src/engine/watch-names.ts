import { LIMITS } from '../model/limits.js';
import { readTypedSeed } from '../model/range.js';
import { hostOf, percentDecoded } from '../model/url.js';

/** Room is left for a number that tells two alike names apart. */
const LONGEST = LIMITS.watchNameLength - 8;

export function hostNameOf(seed: string): string {
  return hostOf(readTypedSeed(seed).choices[0].url).replace(/^-+/, '').slice(-LONGEST);
}

/** Names a watch for each seed: after its host, or after its host and path where a host has several. */
export function namesFor(seeds: readonly string[], taken: Iterable<string>): string[] {
  const used = new Set(taken);
  const hosts = seeds.map(hostNameOf);
  const counts = new Map<string, number>();
  for (const host of hosts) counts.set(host, (counts.get(host) ?? 0) + 1);
  return seeds.map((seed, index) => {
    const host = hosts[index] as string;
    const { pathname, search, hash } = new URL(readTypedSeed(seed).choices[0].url);
    const words = percentDecoded(pathname + search + hash).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
    const base =
      counts.get(host) === 1 && !used.has(host) ? host : [...[host, ...words].join('-')].slice(0, LONGEST).join('');
    let name = base;
    for (let number = 2; used.has(name); number++) name = `${base}-${number}`;
    used.add(name);
    return name;
  });
}
