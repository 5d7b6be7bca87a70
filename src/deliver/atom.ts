import { hashOf } from '../model/hash.js';
import { isoTime } from '../model/page.js';
import type { Among } from '../model/watch.js';
import type { Tables } from '../store/store.js';
import { escaped } from './markup.js';
import { summaryOf } from './summary.js';

const ENTRIES = 200;

/** What a feed is about. Its first seed gives it its title and its id. */
export interface FeedSubject {
  readonly seed: string | undefined;
  readonly pages: Among;
}

/** The latest changes as an Atom feed, newest first. */
export function atomFeed(store: Tables<'changes'>, { seed, pages }: FeedSubject, now: number): string {
  const changes = store.changes.latest(ENTRIES, {}, pages);
  const entries = changes.map(({ url, title, kind, at, diff }) =>
    [
      '<entry>',
      `  <id>urn:freshet:change:${hashOf(`${url} ${kind} ${at}`)}</id>`,
      `  <title>${escaped(`${title || url} (${kind})`)}</title>`,
      `  <link href="${escaped(url)}"/>`,
      `  <updated>${isoTime(at)}</updated>`,
      `  <summary type="text">${escaped(summaryOf(diff) || `The page was ${kind}.`)}</summary>`,
      '</entry>',
    ].join('\n'),
  );
  return [
    '<?xml version="1.0" encoding="utf-8"?>',
    '<feed xmlns="http://www.w3.org/2005/Atom">',
    `<id>urn:freshet:feed:${hashOf(seed ?? '')}</id>`,
    `<title>${escaped(`Changes at ${seed ?? 'no site'}`)}</title>`,
    `<updated>${isoTime(changes[0]?.at ?? now)}</updated>`,
    '<author><name>freshet</name></author>',
    ...entries,
    '</feed>\n',
  ].join('\n');
}
