import { counted } from '../model/counted.js';
import { formatDuration } from '../model/duration.js';
import type { Observation } from '../model/page.js';

/** Describes a page's revisits, for `why`. */
export function historyText(history: readonly Observation[]): string {
  if (history.length === 0) return 'no revisit yet';
  const span = formatDuration(history.reduce((sum, { interval }) => sum + interval, 0));
  const changes = history.filter(({ changed }) => changed).length;
  return `changed at ${changes} of ${counted(history.length, 'revisit')} over ${span}`;
}
