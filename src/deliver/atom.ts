import { hashOf } from '../model/hash.js';
import { isoTime } from '../model/page.js';
import type { Tables } from '../store/store.js';
import { escaped } from './markup.js';
import { summaryOf } from './summary.js';

const ENTRIES = 200;

/** The latest changes as an Atom feed, newest first. */
export function atomFeed(store: Tables<'pages' | 'changes'>, now: number): string {
  const [seed] = store.pages.seeds();
  const changes = store.changes.latest(ENTRIES);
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
    `<id>urn:freshet:feed:${hashOf(seed?.url ?? '')}</id>`,
    `<title>${escaped(`Changes at ${seed?.url ?? 'no site'}`)}</title>`,
    `<updated>${isoTime(changes[0]?.at ?? now)}</updated>`,
    '<author><name>freshet</name></author>',
    ...entries,
    '</feed>\n',
  ].join('\n');
}
