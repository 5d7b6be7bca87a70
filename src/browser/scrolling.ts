import { hashOf } from '../model/hash.js';
import { LIMITS } from '../model/limits.js';
import type { Link } from '../model/snapshot.js';
import { withoutQueries } from '../model/url.js';
import { type Scrolled, scrollBack, scrollOn } from './in-page/scroll.js';
import { settle } from './settle.js';
import type { Stage } from './stage.js';

/** More than a "Back to top" button adds. */
const LEAST_GROWTH = 30;

/**
 * Scrolls a page and its scroll boxes to their ends, and adds the links that this reveals to `links`.
 * Returns whether the page now has more content. An endless feed has not: it would read otherwise at every load.
 */
export async function scrollThrough(stage: Stage, kind: string, links: Link[]): Promise<boolean> {
  const { world, requests, habits, deadline } = stage;
  const habit = `scroll ${hashOf(kind)}`;
  // Three short lists say little of the fourth, so its end is tried at a jump.
  const jumps = habits.isIdle(habit);
  if (jumps && !kind.startsWith('list')) return false;
  const scroll = (mostSteps: number): Promise<Scrolled | undefined> =>
    deadline.race(world.callWithToolkit(scrollOn, mostSteps, jumps && habits.isIdle(habit) ? 1000 : 0.9));
  const first = await scroll(0);
  if (!first) return false;
  let [steps, loads, revealed, events] = [0, 0, 0, requests.events];
  let last: Scrolled | undefined;
  requests.forgetPolls();
  do {
    last = await scroll(revealed > 0 || steps < 6 ? 1 : 10);
    if (!last) return false;
    steps += last.steps;
    revealed += last.links.length;
    for (const link of last.links) links.push(link);
    if (revealed > 0) habits.waited(habit, true);
    if (last.steps > 0 && (last.isAtEnd || requests.events !== events)) {
      const before = last.characters;
      await settle(stage);
      requests.forgetPolls();
      events = requests.events;
      // A virtual list that drew its rows late would lose them at the next step.
      const settled = await scroll(0);
      for (const link of settled?.links ?? []) links.push(link);
      revealed += settled?.links.length ?? 0;
      loads += Number(last.links.length > 0 || settled?.characters !== before);
    }
    if (steps >= LIMITS.scrollSteps || loads > LIMITS.scrollLoads || revealed > LIMITS.linksPerPage) return false;
  } while (last.steps > 0);

  const hasGrown = revealed > 0 || last.characters > first.characters + LEAST_GROWTH;
  habits.waited(habit, hasGrown);
  // Some sites append the next article, and then name that one.
  if (!hasGrown || withoutQueries(last.url) !== withoutQueries(first.url)) return false;
  await deadline.race(world.callWithToolkit(scrollBack));
  await settle(stage);
  return true;
}
