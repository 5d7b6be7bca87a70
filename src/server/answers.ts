import type { SeedPreview } from '../engine/preview.js';
import type { RemovedWatch } from '../engine/watches.js';
import type { Pickable, Region } from '../model/region.js';
import type { Rule } from '../model/rules.js';
import type { WatchSettings } from '../model/watch.js';
import type { Overview } from '../queries/overview.js';
import type { Views } from '../queries/views.js';
import type { WatchSummary } from '../queries/watch-page.js';
import type { WatchRecord } from '../queries/watches.js';
import type { IgnoredRegion, Ignoring } from '../settings/ignored-regions.js';

// The types of the API, which are all that the dashboard knows of the rest.

export type { Hunk, Span } from '../model/change.js';
export type { PageState } from '../model/page.js';
export type { Box } from '../model/snapshot.js';
export type { Pickable, Region, Rule, WatchSettings, WatchSummary };

type ViewAnswers = { [Name in keyof Views]: Awaited<ReturnType<Views[Name]>> };

interface OverviewAnswer {
  readonly isRunning: boolean;
  /** Why the latest run that the server started has failed. */
  readonly problem: string | null;
  /** Null while the storage is empty. */
  readonly crawl: Overview | null;
}

export interface Screenshot {
  /** A `data:` URL. */
  readonly image: string;
  readonly regions: readonly Region[];
  readonly pickable: readonly Pickable[];
}

/** Each route's response, by its path after `/api/`. A method stands before a path where its response is another. */
export interface Answers
  extends Pick<ViewAnswers, 'status' | 'pages' | 'page' | 'changes' | 'diff' | 'prices' | 'why' | 'queue' | 'graph'> {
  overview: OverviewAnswer;
  'changes/read': object;
  'conditions/preview': ViewAnswers['conditions'];
  watches: ViewAnswers['watchPage'];
  'POST watches': { readonly watches: readonly WatchRecord[] };
  'watches/names': { readonly names: readonly string[] };
  /** With the name that a watch on it would get, and the watch that has this seed already. */
  'watches/preview': SeedPreview & { readonly name: string; readonly watchedBy: string | null };
  watch: WatchRecord;
  'DELETE watch': RemovedWatch;
  'watch/holdings': ViewAnswers['holdings'];
  'watch/pause': WatchRecord;
  'watch/resume': WatchRecord;
  'watch/check': object;
  ignored: { readonly watch: string; readonly regions: readonly IgnoredRegion[] };
  'DELETE ignored': { readonly watch: string; readonly before: Ignoring };
  rules: { readonly watch?: string | undefined; readonly rules: readonly Rule[]; readonly isNew?: boolean };
  'rules/all': { readonly watches: readonly { readonly name: string; readonly rules: readonly Rule[] }[] };
  'rules/suggest': ViewAnswers['suggestions'];
  'rules/preview': ViewAnswers['preview'];
  screenshot: Screenshot;
  sites: object;
  visit: object;
  pause: object;
  resume: object;
}
