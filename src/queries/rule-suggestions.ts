import { extract } from '../content/extract.js';
import { findRegions } from '../content/regions/regions.js';
import { placesOf } from '../content/rules/places.js';
import { type Advice, adviceOn } from '../content/rules/suggest.js';
import { textOf } from '../model/block.js';
import type { Hunk } from '../model/change.js';
import type { Overrides } from '../model/rules.js';
import type { Snapshot } from '../model/snapshot.js';
import { readerIn, rulesFor } from '../settings/page-settings.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import { pageWithContent } from './queries.js';

export interface Suggestions {
  /** Each place of the passage that changed, with the rules for it alone. */
  readonly places: readonly Advice[];
  /** All those rules. */
  readonly suggestions: readonly Overrides[];
}

type SuggestionTables = Tables<'folder' | 'settings' | 'hosts' | 'pages' | 'snapshots' | 'versions' | 'watches'>;

const VERSIONS_SEARCHED = 50;

/** Ways to ignore changes like those of a hunk of a page's. */
export function suggestionsFor(store: SuggestionTables, url: string, hunk: Hunk): Suggestions {
  const page = pageWithContent(store, url);
  const rules = rulesFor(page.url, readerIn(store, page).settings.rules);
  const snapshot = snapshotWith(store, page, placesOf(hunk).text);
  const places = adviceOn(hunk, findRegions(snapshot, rules), extract(snapshot, rules));
  const byJson = new Map(places.flatMap((place) => place.rules.map((rule) => [JSON.stringify(rule), rule] as const)));
  return { places, suggestions: [...byJson.values()] };
}

/** The hunk may be of an earlier change. Gives the newest snapshot that has its text, or else the latest. */
function snapshotWith(store: SuggestionTables, { id, version }: PageRow, passage: string): Snapshot {
  const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, '');
  for (const [number, read] of store.snapshots.history(id, version)) {
    if (number <= version - VERSIONS_SEARCHED) break;
    if (letters(textOf(store.versions.get(id, number)?.content.blocks ?? [])).includes(letters(passage))) return read();
  }
  return store.snapshots.lastSeen(id);
}
