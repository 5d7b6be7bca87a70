import { diffHeadline } from '../content/headline.js';
import type { Diff } from '../model/change.js';
import { hashOf } from '../model/hash.js';
import { isoTime } from '../model/page.js';
import type { Among } from '../model/watch.js';
import type { ChangeRow } from '../store/changes.js';
import type { Tables } from '../store/store.js';
import { type Detail, detailsOf } from './details.js';
import { type Entry, entriesOf } from './entries.js';
import { changeHeadline } from './headline.js';
import { escaped } from './markup.js';

const ENTRIES = 200;
/** More changes than entries are read, since one edit on many pages is one entry. */
const CHANGES = 1000;
const DETAILS = 10;

type Told = ChangeRow & { readonly diff: Diff | null; readonly headline: string };

/** What a feed is about. Its first seed gives it its title and its id. */
export interface FeedSubject {
  readonly seed: string | undefined;
  readonly pages: Among;
}

/** The latest changes as an Atom feed, newest first. */
export function atomFeed(store: Tables<'changes'>, { seed, pages }: FeedSubject, now: number): string {
  const changes = store.changes.latest(CHANGES, {}, pages);
  // An entry takes its id from its oldest change, so that a reader does not show it anew when more pages join it.
  const entries = entriesOf(changes.toReversed().map(withHeadline)).slice(-ENTRIES).reverse().map(entryXml);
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

function withHeadline({ diff: stored, ...change }: ChangeRow): Told {
  // The first release stored only the words.
  const diff =
    stored && !('headline' in stored)
      ? { ...stored, items: null, facts: [], headline: diffHeadline(change.title ?? '', stored.hunks, null, []) }
      : stored;
  return { ...change, diff, headline: changeHeadline({ ...change, diff }) };
}

function entryXml(entry: Entry<Told>): string {
  const { url, title, kind, at } = entry.first;
  const summary = [title || url, ...detailsOf(entry, DETAILS).map(plainDetail)].join('\n');
  return [
    '<entry>',
    `  <id>urn:freshet:change:${hashOf(`${url} ${kind} ${at}`)}</id>`,
    `  <title>${escaped(entry.headline)}</title>`,
    `  <link href="${escaped(url)}"/>`,
    `  <updated>${isoTime(entry.changes.at(-1)?.at ?? at)}</updated>`,
    `  <category term="${entry.kind}"/>`,
    `  <summary type="text">${escaped(summary)}</summary>`,
    '</entry>',
  ].join('\n');
}

function plainDetail({ label, name, text }: Detail): string {
  return `${label}${[name, text].filter(Boolean).join(' · ')}`;
}
