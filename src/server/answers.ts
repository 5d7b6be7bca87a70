import type { Pickable, Region } from '../model/region.js';
import type { Overrides, Rule } from '../model/rules.js';
import type { Overview } from '../queries/overview.js';
import type { Views } from '../queries/views.js';

// The types of the API, which are all that the dashboard knows of the rest.

export type { Hunk, Span } from '../model/change.js';
export type { PageState } from '../model/page.js';
export type { Box } from '../model/snapshot.js';
export type { Overrides, Pickable, Region, Rule };

type ViewAnswers = { [Name in keyof Views]: Awaited<ReturnType<Views[Name]>> };

export interface OverviewAnswer {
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

/** Each route's response, by its path after `/api/`. */
export interface Answers
  extends Pick<ViewAnswers, 'status' | 'pages' | 'page' | 'changes' | 'diff' | 'prices' | 'why' | 'queue' | 'graph'> {
  overview: OverviewAnswer;
  rules: { readonly rules: readonly Rule[]; readonly isNew?: boolean };
  'rules/suggest': ViewAnswers['suggestions'];
  'rules/preview': ViewAnswers['preview'];
  screenshot: Screenshot;
  sites: object;
  visit: object;
  pause: object;
  resume: object;
}
