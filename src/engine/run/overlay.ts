import type { Overlay } from '../../browser/in-page/overlay.js';
import { explain } from '../../content/extract.js';
import type { Diff } from '../../model/change.js';
import type { VisitEvent } from '../../model/events.js';
import type { Settings } from '../../model/settings.js';
import type { Link, Snapshot } from '../../model/snapshot.js';
import { addressOf } from '../../model/url.js';
import { queueInOrder } from '../../planning/replay.js';
import { trimTemplate } from '../../reading/site-template.js';
import { rulesFor } from '../../settings/page-settings.js';
import { unpack } from '../../store/packing.js';
import type { Store } from '../../store/store.js';
import type { Extracted } from '../../visit/results.js';

const MOST_LINKS = 2000;
const MOST_LINES = 100;

/** What freshet made of a visit, to be drawn over its page. */
export function overlayOf(
  store: Store,
  settings: Settings,
  { url, outcome, via, reason, diff }: VisitEvent,
  extracted: Extracted | undefined,
  waitsForKey: boolean,
): Overlay {
  const words = diff && `+${diff.wordsAdded} −${diff.wordsRemoved} words`;
  const banner = [`${outcome} by ${via}`, url, words, reason, waitsForKey && 'Press a key to go on']
    .filter(Boolean)
    .join('  ·  ');
  const id = store.pages.find(url)?.id;
  if (extracted?.kind !== 'content' || id === undefined) return { regions: [], banner };
  const page = store.pages.get(id);
  const snapshot = { ...unpack<Snapshot>(extracted.packedSnapshot), ...extracted.snapshot };
  const { regions } = explain(snapshot, rulesFor(url, settings.rules), (content) =>
    trimTemplate(store, page.hostId, content, store.versions.latestContent(id)),
  );
  return { regions, banner, changed: diff && changedLines(diff), links: labelsOf(store, settings, snapshot.links) };
}

/** The lines that hold an edit, in their new wording. */
function changedLines({ hunks }: Diff): string[] {
  const EDIT = '\0';
  return hunks
    .flatMap(({ spans }) => {
      const marked = spans.map(
        ({ kind, text }) => ({ kept: text, removed: EDIT, added: text.replace(/^/gm, EDIT) })[kind],
      );
      const lines = marked.join('').split('\n');
      return lines.some((line) => line.includes(EDIT)) ? lines.filter((line) => line.includes(EDIT)) : lines;
    })
    .map((line) => line.replaceAll(EDIT, ''))
    .slice(0, MOST_LINES);
}

/** The scores come from a replay, since asking the run's own strategy could change its order. */
function labelsOf(store: Store, settings: Settings, links: readonly Link[]): Overlay['links'] {
  const places = new Map(
    queueInOrder(store, settings, Infinity).pages.map(({ id, score }, index) => [id, { score, index }]),
  );
  return Object.fromEntries(
    links.slice(0, MOST_LINKS).flatMap(({ url }) => {
      const page = store.pages.find(addressOf(url)?.url ?? '');
      if (!page) return [];
      const place = places.get(page.id);
      const label = place
        ? `#${place.index + 1} · ${Number(place.score.toPrecision(2))}`
        : (page.skipReason ?? page.state);
      return [[url, { label: label === 'ok' ? 'stored' : label, isQueued: page.state === 'queued' }]];
    }),
  );
}
