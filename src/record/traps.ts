import { type Content, ownText } from '../model/block.js';
import type { SettingsFor } from '../model/settings.js';
import { withoutQueries } from '../model/url.js';
import { baseOf, gistOf, pileUpIn, type Shape, shapeOf } from '../site/traps.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';

/** How many pages of a shape may say nothing new, before the rest are left out. */
const MOST_REPEATS: Record<Shape['kind'], number> = { session: 0, token: 2, calendar: 6, counter: 20 };
const REASONS: Record<Shape['kind'], string> = {
  session: 'it differs from a visited page only in a session id',
  token: 'it differs from a visited page only in a token that changes nothing, such as a session id',
  calendar: 'it goes on in a calendar whose pages say nothing new',
  counter: 'it goes on in a series of pages that all say the same',
};
/** A calendar whose pages once differed may be an archive with a year of empty months. */
const MOST_QUIET_PAGES_OF_THE_PAST = 14;
const MOST_GROWING_LINKS = 12;

const picturesIn = ({ blocks }: Content): string[] =>
  blocks.flatMap(({ margin, markdown, targets = [] }) => (!margin && markdown.startsWith('![') ? targets : []));

function namesPastYear(url: string): boolean {
  const { pathname, search } = new URL(url);
  return Number(/(?<!\d)(19|20)\d\d/.exec(pathname + search)?.[0]) < new Date().getFullYear();
}

/** Recognises crawler traps: links that lead on for ever. What a seed, a sitemap or a range names is never a trap. */
export class Traps {
  constructor(
    private readonly store: Tables<'pages' | 'shapes' | 'versions'>,
    private readonly settingsFor: SettingsFor,
  ) {}

  /** Why a queued page is not worth a visit, if it is not. */
  reasonAgainst(page: PageRow): string | undefined {
    if (!this.#mayBeTrap(page)) return undefined;
    const parent = this.store.pages.get(page.foundOn as number);
    const reason = pileUpIn(page.url, parent.url) ?? this.#growth(page, parent) ?? this.#series(page, parent);
    return reason && `a crawler trap: ${reason}`;
  }

  /** Learns from a page's first content. Returns a reason if that shows the page to be a trap's. */
  saw(page: PageRow, content: Content): string | undefined {
    const shape = page.visitOrder === null ? shapeOf(page.url) : undefined;
    if (!shape) return undefined;
    const gist = gistOf(shape, page.url, [ownText(content), ...picturesIn(content)].join(' '));
    const { repeats, hasVaried } = this.store.shapes.add(page.hostId, shape.key, gist);
    const isCopy =
      shape.kind === 'session' ? repeats > 0 || hasVaried : shape.kind === 'token' && repeats > 0 && !hasVaried;
    return isCopy && this.#mayBeTrap(page) ? `a crawler trap: ${REASONS[shape.kind]}` : undefined;
  }

  #mayBeTrap(page: PageRow): boolean {
    return !page.isSeed && page.foundOn !== null && !this.settingsFor(page).allowTraps;
  }

  #series(page: PageRow, parent: PageRow): string | undefined {
    const shape = shapeOf(page.url);
    const evidence = shape && this.store.shapes.evidence(page.hostId, shape.key);
    if (!shape || !evidence || evidence.repeats < MOST_REPEATS[shape.kind]) return undefined;
    const mayGoOn = evidence.hasVaried && evidence.repeats < MOST_QUIET_PAGES_OF_THE_PAST && namesPastYear(page.url);
    const above = shapeOf(parent.url);
    // An index that lists many like pages comes to an end by itself.
    const holds = {
      session: true,
      token: !evidence.hasVaried,
      calendar: above?.kind === 'calendar' && !mayGoOn,
      counter: above?.key === shape.key,
    };
    return holds[shape.kind] ? REASONS[shape.kind] : undefined;
  }

  #growth(page: PageRow, parent: PageRow): string | undefined {
    const { pages } = this.store;
    const grows = (from: PageRow, to: PageRow): boolean =>
      to.url.startsWith(from.url) ||
      (baseOf(to.url).length > baseOf(from.url).length && to.url.startsWith(baseOf(from.url)));
    const chain = [page];
    for (let from: PageRow | undefined = parent; from && chain.length <= MOST_GROWING_LINKS; ) {
      if (!grows(from, chain.at(-1) as PageRow)) break;
      chain.push(from);
      from = from.foundOn === null ? undefined : pages.get(from.foundOn);
    }
    const [, , grandparent] = chain;
    const isRelativeLink =
      grandparent && pages.find(baseOf(grandparent.url) + page.url.slice(baseOf(parent.url).length));
    const isEndless = chain.length > MOST_GROWING_LINKS || (isRelativeLink && this.#readAlike(parent, grandparent));
    return isEndless ? 'a link makes the URL longer on every page' : undefined;
  }

  /** Whether two pages in different folders have the same text, apart from their own paths. */
  #readAlike(one: PageRow, other: PageRow): boolean {
    const textAt = ({ id, url }: PageRow): string | undefined => {
      const content = this.store.versions.latestContent(id);
      const { pathname } = new URL(withoutQueries(url));
      return content && ownText(content).replaceAll(pathname === '/' ? '\0' : pathname, '/');
    };
    const text = baseOf(one.url) === baseOf(other.url) ? undefined : textAt(one);
    return text !== undefined && text === textAt(other);
  }
}
