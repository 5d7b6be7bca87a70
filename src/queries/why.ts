import { reasonOf } from '../deliver/records.js';
import { counted } from '../model/counted.js';
import { isUnfollowed, type PageId, type PageRecord, type SkipReason, shownDepth, type Via } from '../model/page.js';
import type { Settings } from '../model/settings.js';
import type { ScorePart } from '../order/strategy.js';
import type { OrderTables } from '../planning/crawl-order.js';
import { storedText } from '../planning/ordering.js';
import { placeInQueue, replayedFrontier, strategyIn } from '../planning/replay.js';
import { pageSettings } from '../settings/page-settings.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import { parseBan, revalidationBan, routeBan } from '../visit/shortcut-bans.js';
import { type LastIgnored, lastIgnoredOn } from './last-ignored.js';
import { type NextVisit, type NextVisitTables, nextVisitOf } from './why-next-visit.js';

/** One step of the path to a page. `from` is the linking or redirecting page, the sitemap, the feed or the range. */
export interface Step {
  readonly url: string;
  readonly how: 'seed' | 'link' | 'redirect' | 'sitemap' | 'feed' | 'range';
  readonly from: string | null;
  /** A link's anchor text. */
  readonly text?: string;
}

export interface Why extends NextVisit, Pick<PageRecord, 'url' | 'state' | 'reason' | 'depth' | 'order' | 'watches'> {
  readonly type: 'why';
  readonly skipReason: SkipReason | null;
  /** The shortest known path to the page: from a seed or a listed page, to the page itself. */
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
  /** How relevant its own content is to the topic. */
  readonly relevance: number | null;
  /** How its latest visit fetched it. */
  readonly via: Via | null;
  /** Why each shortcut may not be used for it; null for one that may. */
  readonly noRoute: string | null;
  readonly noParse: string | null;
  readonly noRevalidate: string | null;
  readonly lastIgnored: LastIgnored | null;
}

type WhyTables = OrderTables & NextVisitTables & Tables<'inputs' | 'lessons' | 'snapshots' | 'sources'>;
type Scoring = Pick<Why, 'score' | 'scoreMeaning' | 'scoreParts' | 'placeInQueue' | 'relevance'>;

const UNSCORED: Scoring = { score: null, scoreMeaning: null, scoreParts: [], placeInQueue: null, relevance: null };
const LINKS_NAMED = 5;

export function whyOf(store: WhyTables, page: PageRow, settings: Settings): Why {
  const linkedFrom = store.links.to(page.id);
  const strategy = strategyIn(store, settings);
  const source = store.sweeps.sourceOf(page.id);
  const subject = { page, settings: pageSettings(settings, page) };
  const row = store.inputs.get(page.id);
  return {
    type: 'why',
    url: page.url,
    state: page.state,
    reason: reasonOf(store, page),
    skipReason: page.skipReason,
    depth: shownDepth(page.depth),
    order: page.visitOrder,
    watches: store.watches.namesOf(page),
    found: pathTo(store, page),
    listedIn: source === undefined ? null : store.sources.get(source).url,
    linksIn: linkedFrom.length,
    strategy,
    ...(strategy === 'own' || isUnfollowed(page) ? UNSCORED : scoringOf(store, page, settings, linkedFrom)),
    ...nextVisitOf(store, page, settings),
    via: store.visits.of(page.id)[0]?.via ?? null,
    noRoute: routeBan(subject, store, Date.now()) ?? (row && !row.inputs.hasRouter ? 'it runs no router' : null),
    noParse: parseBan(subject, store, Date.now()) ?? (row?.inputs.unparsable ? `it ${row.inputs.unparsable}` : null),
    noRevalidate: revalidationBan(subject, row, store, Date.now()) ?? null,
    lastIgnored: lastIgnoredOn(store, page),
  };
}

function pathTo(store: WhyTables, last: PageRow): Step[] {
  const path: Step[] = [];
  const seen = new Set<PageId>();
  for (let page: PageRow | undefined = last; page && !seen.has(page.id); ) {
    const finder: PageRow | undefined = page.foundOn === null ? undefined : store.pages.get(page.foundOn);
    seen.add(page.id);
    path.push(stepTo(store, page, finder));
    page = finder;
  }
  return path.reverse();
}

function stepTo(store: WhyTables, { id, url, isSeed }: PageRow, finder: PageRow | undefined): Step {
  if (finder?.state === 'redirected' && finder.sameAs === id) return { url, how: 'redirect', from: finder.url };
  if (finder) return { url, how: 'link', from: finder.url, text: store.links.textOf(finder.id, id) ?? '' };
  const sourceId = store.sweeps.sourceOf(id);
  if (isSeed || sourceId === undefined) return { url, how: 'seed', from: null };
  const source = store.sources.get(sourceId);
  return { url, how: source.kind === 'robots' ? 'sitemap' : source.kind, from: source.url };
}

function scoringOf(store: OrderTables, page: PageRow, settings: Settings, linkedFrom: readonly PageId[]): Scoring {
  const frontier = replayedFrontier(store, settings);
  const { explain, focus } = frontier.strategy;
  const score = explain?.(page.id, linkedFrom);
  if (!score) return UNSCORED;

  const text = focus && storedText(store, page.id);
  return {
    score: score.value,
    scoreMeaning: score.meaning,
    scoreParts: summarise(store, score.parts),
    placeInQueue: page.state === 'queued' ? placeInQueue(frontier, page.id) : null,
    relevance: focus && text ? focus.relevanceOf(text) : null,
  };
}

/** Names the largest parts, and adds up the other links. There may be a link from every page, so they are not sorted. */
function summarise(store: Tables<'pages'>, parts: readonly ScorePart[]): Why['scoreParts'] {
  const largestFirst = (a: ScorePart, b: ScorePart): number => b.value - a.value;
  const links = parts.filter((part) => part.value > 0 && 'from' in part);
  let largest: ScorePart[] = [];
  for (const link of links)
    if (link.value > (largest[LINKS_NAMED - 1]?.value ?? 0))
      largest = [...largest, link].sort(largestFirst).slice(0, LINKS_NAMED);
  const named = parts
    .filter((part) => ('from' in part ? largest.includes(part) : part.value !== 0))
    .sort(largestFirst)
    .map(({ value, ...part }) => ({
      value,
      reason: 'from' in part ? `the link from ${store.pages.urlOf(part.from)}` : part.reason,
    }));
  const rest = links.reduce((sum, link) => (largest.includes(link) ? sum : sum + link.value), 0);
  return rest > 0 ? [...named, { value: rest, reason: counted(links.length - largest.length, 'more link') }] : named;
}
