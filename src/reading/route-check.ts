import { viewOf } from '../content/compare/view.js';
import { weigh } from '../content/compare/weigh.js';
import { addressOf } from '../model/url.js';
import type { ContentReading } from './extracted.js';

const NOTHING_KNOWN = { earlier: () => undefined, unsteady: [], leastWords: 0, leastShare: 0 };

/**
 * What a routed page lacks or adds against full loads of it, as the end of "A route …".
 * Null if it reads the same, and undefined if that takes another load to tell.
 */
export function faultOfRoute(routed: ContentReading, loads: readonly ContentReading[]): string | null | undefined {
  const view = ({ content, rules }: ContentReading): ReturnType<typeof viewOf> => viewOf(content, rules.ignoreText);
  const { verdict } = weigh({ ...NOTHING_KNOWN, stored: view(routed) }, loads.map(view));
  if (verdict !== 'same') return verdict === 'changed' ? 'drew other content' : undefined;

  const marksOf = ({ content, snapshot }: ContentReading): Set<string> =>
    new Set([content.title, ...snapshot.directives, ...snapshot.links.flatMap(({ url }) => addressOf(url)?.url ?? [])]);
  const [shown, ...wanted] = [routed, ...loads].map(marksOf);
  const lacking = [...(wanted[0] ?? [])].find((mark) => !shown?.has(mark) && wanted.every((marks) => marks.has(mark)));
  if (lacking === undefined) return null;
  // One of a few links that rotate may well come twice.
  return loads.length < 4 ? undefined : `left out "${lacking.slice(0, 100)}"`;
}
