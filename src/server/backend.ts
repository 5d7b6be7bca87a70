import type { Control } from '../engine/control.js';
import type { ViewThread } from '../queries/thread.js';
import type { LivePages } from './live-pages.js';

/** What the routes work with. */
export interface Backend {
  readonly storage: string;
  readonly hasToken: boolean;
  readonly control: Control;
  readonly views: ViewThread;
  /** A second thread, so that slow queries and users' patterns do not hold up the quick ones. */
  readonly slowViews: ViewThread;
  readonly livePages: LivePages;
}

export const [CREATED, ACCEPTED] = [201, 202] as const;
