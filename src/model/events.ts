import type { Diff, Ignored } from './change.js';
import type { ChangeKind, Outcome, PageState, SkipReason, Via } from './page.js';

/** A visit has ended, and what it saw is stored. There is one for each page, whatever its retries. */
export interface VisitEvent {
  readonly type: 'visit';
  readonly url: string;
  /** A redirect or a duplicate brings nothing new, so it is `same`; `state` tells them apart. */
  readonly outcome: Outcome;
  readonly via: Via;
  readonly state: PageState;
  readonly at: string;
  readonly title?: string;
  readonly version?: number;
  /** Why the visit failed, or why the state is not `ok`. */
  readonly reason?: string;
  /** Set when `changes` lists this visit, which it does not for the pages of a first crawl. */
  readonly change?: ChangeKind;
  /** With `change`: the names of the watches that hold the page. */
  readonly watches?: readonly string[];
  /** That change, in one plain sentence. */
  readonly headline?: string;
  /** As in `changes`, as far as the visits so far have shown: the first change of a group or a move has none of these. */
  readonly group?: string;
  readonly movedFrom?: string;
  readonly movedTo?: string;
  /** For a page whose content `changed`. */
  readonly diff?: Diff;
  /** Why a page that differs from its stored version still counts as the `same`. */
  readonly ignored?: Ignored;
}

export interface ProgressEvent {
  readonly type: 'progress';
  readonly visited: number;
  /** Pages that this run has yet to visit, as far as it knows. */
  readonly waiting: number;
}

/** Something that the user should know, such as a host that is down. */
export interface NoticeEvent {
  readonly type: 'notice';
  readonly message: string;
}

/** A watch has nothing to do for now. */
export interface IdleEvent {
  readonly type: 'idle';
  readonly until: string | null;
}

/** The last event of a run. */
export interface Summary extends Readonly<Record<Outcome, number>> {
  readonly type: 'summary';
  readonly command: 'crawl' | 'refresh' | 'watch';
  /** Visits in this run; the five outcomes add up to it. */
  readonly visited: number;
  /** The same visits, by how they were fetched. */
  readonly via: Readonly<Record<Via, number>>;
  readonly seconds: number;
  readonly interrupted: boolean;
  /** The whole storage, by state. */
  readonly pages: Readonly<Record<PageState, number>>;
  /** The storage's skipped pages, by reason. */
  readonly skipped: Readonly<Partial<Record<SkipReason, number>>>;
  /** Hosts that this run gave up on. Their pages stay queued or due. */
  readonly unreachable: readonly { readonly host: string; readonly reason: string }[];
  readonly nextVisitAt: string | null;
}

export type CrawlEvent = VisitEvent | ProgressEvent | NoticeEvent | IdleEvent | Summary;
