import { reasonOf } from '../deliver/records.js';
import { revalidationBan, routeBan } from '../fetch/bans.js';
import { counted } from '../model/counted.js';
import { isUnfollowed, type PageId, type PageState, type SkipReason, shownDepth, type Via } from '../model/page.js';
import type { Settings } from '../model/settings.js';
import type { ScorePart } from '../order/strategy.js';
import { storedText } from '../planning/ordering.js';
import { drained, replayedFrontier, strategyIn } from '../planning/replay.js';
import { pageSettings } from '../settings/page-settings.js';
import type { PageRow } from '../store/pages.js';
import type { Store } from '../store/store.js';
import { type NextVisit, nextVisitOf } from './why-next-visit.js';

/** One step of the way to a page. `from` is the linking or redirecting page, the sitemap, the feed or the range. */
export interface Step {
  readonly url: string;
  readonly how: 'seed' | 'link' | 'redirect' | 'sitemap' | 'feed' | 'range';
  readonly from: string | null;
  /** A link's anchor text. */
  readonly text?: string;
}

export interface Why extends NextVisit {
  readonly type: 'why';
  readonly url: string;
  readonly state: PageState;
  readonly reason: string | null;
  readonly skipReason: SkipReason | null;
  readonly depth: number;
  readonly order: number | null;
  /** The shortest known way to the page: from a seed or a listed page, to the page itself. */
  readonly found: readonly Step[];
  /** The sitemap, feed or range that lists it, whatever else leads to it. */
  readonly listedIn: string | null;
  readonly linksIn: number;
  /** `own` if the last run had a program's own strategy, which cannot be asked. */
  readonly strategy: Settings['strategy'] | 'own';
  readonly score: number | null;
  readonly scoreMeaning: string | null;
  /** Largest first. */
  readonly scoreParts: readonly { readonly value: number; readonly reason: string }[];
  /** For a queued page, from 1, if no host had to wait and no more were found. */
  readonly placeInQueue: number | null;
  /** Of its own content to the topic. */
  readonly relevance: number | null;
  /** The way that its latest visit went. */
  readonly via: Via | null;
  /** Why each shortcut is closed to it; null for one that is open. */
  readonly noRoute: string | null;
  readonly noRevalidate: string | null;
}

type Standing = Pick<Why, 'score' | 'scoreMeaning' | 'scoreParts' | 'placeInQueue' | 'relevance'>;

const UNSCORED: Standing = { score: null, scoreMeaning: null, scoreParts: [], placeInQueue: null, relevance: null };
const LINKS_NAMED = 5;

export function whyOf(store: Store, page: PageRow, settings: Settings): Why {
  const linkedFrom = store.links.to(page.id);
  const strategy = strategyIn(store, settings);
  const source = store.sweeps.sourceOf(page.id);
  return {
    type: 'why',
    url: page.url,
    state: page.state,
    reason: reasonOf(store, page),
    skipReason: page.skipReason,
    depth: shownDepth(page.depth),
    order: page.visitOrder,
    found: wayTo(store, page),
    listedIn: source === undefined ? null : store.sources.get(source).url,
    linksIn: linkedFrom.length,
    strategy,
    ...(strategy === 'own' || isUnfollowed(page) ? UNSCORED : standingOf(store, page, settings, linkedFrom)),
    ...nextVisitOf(store, page, settings),
    ...shortcutsOf(store, page, settings),
  };
}

function shortcutsOf(store: Store, page: PageRow, settings: Settings): Pick<Why, 'via' | 'noRoute' | 'noRevalidate'> {
  const subject = { page, settings: pageSettings(settings, page) };
  const row = store.inputs.get(page.id);
  return {
    via: store.visits.of(page.id)[0]?.via ?? null,
    noRoute: routeBan(subject, store, Date.now()) ?? (row && !row.inputs.hasRouter ? 'it runs no router' : null),
    noRevalidate: revalidationBan(subject, row, store, Date.now()) ?? null,
  };
}

function wayTo(store: Store, last: PageRow): Step[] {
  const way: Step[] = [];
  const seen = new Set<PageId>();
  for (let page: PageRow | undefined = last; page && !seen.has(page.id); ) {
    const finder: PageRow | undefined = page.foundOn === null ? undefined : store.pages.get(page.foundOn);
    seen.add(page.id);
    way.push(stepTo(store, page, finder));
    page = finder;
  }
  return way.reverse();
}

function stepTo(store: Store, { id, url, isSeed }: PageRow, finder: PageRow | undefined): Step {
  if (finder?.state === 'redirected' && finder.sameAs === id) return { url, how: 'redirect', from: finder.url };
  if (finder) return { url, how: 'link', from: finder.url, text: store.links.textOf(finder.id, id) ?? '' };
  const sourceId = store.sweeps.sourceOf(id);
  if (isSeed || sourceId === undefined) return { url, how: 'seed', from: null };
  const source = store.sources.get(sourceId);
  return { url, how: source.kind === 'robots' ? 'sitemap' : source.kind, from: source.url };
}

function standingOf(store: Store, page: PageRow, settings: Settings, linkedFrom: readonly PageId[]): Standing {
  const frontier = replayedFrontier(store, settings);
  const { explain, focus } = frontier.strategy;
  const score = explain?.(page.id, linkedFrom);
  if (!score) return UNSCORED;

  const parts = score.parts.filter(({ value }) => value > 0).sort((a, b) => b.value - a.value);
  const minor = new Set<ScorePart>(parts.filter((part) => 'from' in part).slice(LINKS_NAMED));
  const scoreParts = parts
    .filter((part) => !minor.has(part))
    .map(({ value, ...part }) => ({
      value,
      reason: 'from' in part ? `the link from ${store.pages.urlOf(part.from)}` : part.reason,
    }));
  const rest = [...minor].reduce((sum, { value }) => sum + value, 0);
  if (rest > 0) scoreParts.push({ value: rest, reason: counted(minor.size, 'more link') });

  const text = focus && storedText(store, page.id);
  const placeInQueue = page.state === 'queued' ? placeOf(page.id, drained(frontier)) : null;
  const relevance = focus && text ? focus.relevanceOf(text) : null;
  return { score: score.value, scoreMeaning: score.meaning, scoreParts, placeInQueue, relevance };
}

function placeOf(page: PageId, queue: Iterable<PageId>): number | null {
  let place = 1;
  for (const next of queue) {
    if (next === page) return place;
    place++;
  }
  return null;
}
