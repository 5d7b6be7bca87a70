import type { Deadline } from '../model/deadline.js';
import type { Habits } from './habits.js';
import type { Requests } from './requests.js';
import type { World } from './world.js';

/** A loaded page, as the steps that read and explore it see it. */
export interface Stage {
  readonly world: World;
  readonly requests: Requests;
  readonly habits: Habits;
  readonly deadline: Deadline;
  /** A document has been asked for, and has not yet taken this one's place. */
  isNavigating(): boolean;
  /** The page depends on frames being drawn. In a hidden tab, that ends the visit. */
  needWindow(): void;
}
