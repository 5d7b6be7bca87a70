import { expandRange } from '../model/range.js';
import type { Settings } from '../model/settings.js';
import { addressOf } from '../model/url.js';
import { Scope } from '../site/scope.js';
import type { SeedRow } from '../store/watches.js';

/** Equal for settings that give the same scope. */
export function scopeKey({ scope, include, exclude, maxDepth }: Settings): string {
  return JSON.stringify([scope, include, exclude, maxDepth]);
}

/** Adds a seed to a scope, or each URL of a range. Returns whether the scope may have grown. */
export function widen(scope: Scope, { url, kind }: Pick<SeedRow, 'url' | 'kind'>): boolean {
  if (kind !== 'range') return scope.addSeed(url);
  for (const one of expandRange(url)) {
    const address = addressOf(one);
    if (address) scope.addSeed(address.url);
  }
  return true;
}

export function scopeOf(settings: Settings, seeds: readonly SeedRow[]): Scope {
  const scope = new Scope(settings);
  for (const seed of seeds) widen(scope, seed);
  return scope;
}
