import type { Deadline } from '../model/deadline.js';
import type { DocumentGate } from './document-gate.js';
import type { HostProfile } from './host-profile.js';
import type { IsolatedWorld } from './isolated-world.js';
import type { LoadControl, LoadRequest } from './renderer.js';
import type { Tab } from './tab.js';

/** What the steps of one load share. */
export interface PageContext {
  readonly request: LoadRequest;
  readonly control: LoadControl;
  readonly tab: Tab;
  readonly gate: DocumentGate;
  /** The world of the frame that is being read. */
  readonly world: IsolatedWorld;
  readonly profile: HostProfile;
  readonly deadline: Deadline;
  /** A new document has been requested, and has not yet replaced this one. */
  isNavigating(): boolean;
  /** Reports that the page depends on animation frames. In a hidden tab, that ends the load. */
  needWindow(): void;
}
