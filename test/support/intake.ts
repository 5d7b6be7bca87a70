import { Holdings } from '../../src/record/holdings.js';
import { Intake } from '../../src/record/intake.js';
import { LiveWatches } from '../../src/settings/live-watches.js';

/** An intake for the watches in the store's settings file. */
export function intakeOf(store, frontier, depths) {
  const watches = new LiveWatches(store);
  const holdings = new Holdings(store, watches);
  return { watches, holdings, intake: new Intake(store, watches, holdings, frontier, depths) };
}
