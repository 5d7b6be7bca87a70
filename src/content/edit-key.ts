import type { Diff, Span } from '../model/change.js';
import { hashOf } from '../model/hash.js';

const CONTEXT = 24;

/**
 * Equal for changes that are one edit on several pages: the same words, between the same neighbours.
 * Two products whose prices move alike are two events, so a price also counts with the name of what it is for.
 */
export function editKey({ hunks, facts, headline }: Diff): string {
  const edits = hunks.map(({ spans, targets }) => [editsIn(spans), targets.filter(({ kind }) => kind !== 'kept')]);
  return hashOf(JSON.stringify([edits, facts.length > 0 && headline]));
}

/** The neighbours are taken from the edit's own line, since the lines around it differ from page to page. */
function editsIn(spans: readonly Span[]): string[] {
  return spans.flatMap(({ kind, text }, index) => {
    if (kind === 'kept') return [];
    const kept = (at: number): string => (spans[at]?.kind === 'kept' ? spans[at].text : '');
    const before = /^\s*\n/.test(text)
      ? ''
      : (kept(index - 1)
          .slice(-CONTEXT)
          .split('\n')
          .at(-1) ?? '');
    const after = /\n\s*$/.test(text)
      ? ''
      : (kept(index + 1)
          .slice(0, CONTEXT)
          .split('\n')[0] ?? '');
    return [kind, before.trim(), text.trim(), after.trim()];
  });
}
