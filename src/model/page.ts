import type { Fact, Metadata } from './fact.js';

/** Small integers, dense from 1, so that strategies can keep their scores in typed arrays. */
export type PageId = number;
export type HostId = number;

export const PAGE_STATES = ['ok', 'queued', 'redirected', 'file', 'gone', 'failed', 'skipped'] as const;
export type PageState = (typeof PAGE_STATES)[number];

/** Whether a page's latest version is what its URL holds now: it is a stored page, or a file whose text was read. */
export function hasContent({ state, hasText }: { readonly state: PageState; readonly hasText: 0 | 1 }): boolean {
  return state === 'ok' || (state === 'file' && hasText === 1);
}

/** A seed's redirect makes its target a seed, unless the seed has had content: it may be away only for maintenance. */
export function passesOnSeed({ isSeed, version }: { readonly isSeed: 0 | 1; readonly version: number }): boolean {
  return isSeed === 1 && version === 0;
}

export type Outcome = 'new' | 'same' | 'changed' | 'removed' | 'error';
export type Via = 'render' | 'route' | 'parse' | 'revalidate';

/** Every reason to skip a page. */
export const SKIP_REASONS = {
  'out-of-scope': 'out of scope',
  excluded: 'excluded by a pattern',
  'too-deep': 'past the depth limit',
  robots: 'disallowed by robots.txt',
  noindex: 'marked noindex',
  nofollow: 'linked only from pages marked nofollow',
  duplicate: 'duplicate of another page',
  trap: 'a crawler trap',
  'sign-in': 'a sign-in form',
  'sign-out': 'a sign-out link',
  private: 'on a private address that no private page leads to; --allow-private lets it in',
  'off-topic': 'below the relevance floor',
  'far-from-topic': 'behind too many off-topic pages',
} as const;
export type SkipReason = keyof typeof SKIP_REASONS;

const UNFOLLOWED: ReadonlySet<unknown> = new Set<SkipReason>(['out-of-scope', 'excluded', 'too-deep', 'nofollow']);

/**
 * Whether links to a page are not followed. That depends on the settings, the seeds or the path to the page,
 * and so may change without a visit. Strategies are not told about such a page.
 */
export function isUnfollowed({ skipReason }: { readonly skipReason?: SkipReason | null }): boolean {
  return UNFOLLOWED.has(skipReason);
}

/** How the linear sweep found a page: in a numbered range, or in a sitemap or feed. */
export type SweepKind = 'range' | 'listing';

/**
 * Added to the depth of a page that only a sitemap or feed leads to. Any chain of links from a seed is then shorter,
 * so a sitemap does not put a whole site at depth 1.
 */
export const UNLINKED = 1e9;

/** A page's depth as users see it. */
export function shownDepth(depth: number): number {
  return depth % UNLINKED;
}

/** A page as it is exported. Times are ISO 8601 in UTC. */
export interface PageRecord {
  readonly url: string;
  readonly state: PageState;
  /** Why the state is not `ok`. */
  readonly reason: string | null;
  readonly redirectTo: string | null;
  /** Why the latest revisit failed, if it did. The page keeps its state and its last version. */
  readonly lastError: string | null;
  readonly httpStatus: number | null;
  /** The media type of a `file`. */
  readonly contentType: string | null;
  readonly title: string | null;
  readonly markdown: string | null;
  readonly text: string | null;
  readonly links: readonly string[];
  readonly depth: number;
  readonly order: number | null;
  readonly version: number;
  readonly visitedAt: string | null;
  readonly changedAt: string | null;
  readonly nextVisitAt: string | null;
  /** The names of the watches that hold it. */
  readonly watches: readonly string[];
  readonly facts: readonly Fact[];
  readonly metadata: Metadata;
}

export const NO_WEB_PAGE = 'not a web page';
const WITHOUT_TEXT = ', and watched without its text: ';

/** A file's `reason`, which for a document also says why its text is not read. */
export function fileReason(mediaType: string, whyUnread?: string): string {
  return `${NO_WEB_PAGE} (${mediaType})${whyUnread ? WITHOUT_TEXT + whyUnread : ''}`;
}

/** Whether a page or a file was there at its last visit. */
export function isPresent(state: PageState): boolean {
  return state === 'ok' || state === 'file';
}

/** As `hasContent`, for a record. */
export function isCurrent({ state, version, reason }: Pick<PageRecord, 'state' | 'version' | 'reason'>): boolean {
  return state === 'ok' || (state === 'file' && version > 0 && !reason?.includes(WITHOUT_TEXT));
}

export type ChangeKind = 'added' | 'changed' | 'removed' | 'restored';

/** One visit's result. It shows whether the page changed, but not how often. */
export interface Observation {
  readonly at: number;
  /** Milliseconds since the successful visit before. */
  readonly interval: number;
  readonly changed: boolean;
}

export function isoTime(time: number): string;
export function isoTime(time: number | null): string | null;
export function isoTime(time: number | null): string | null {
  return time === null ? null : new Date(time).toISOString();
}
