import { hashOf } from '../model/hash.js';
import { LIMITS } from '../model/limits.js';
import type { Link } from '../model/snapshot.js';
import { withoutQueries } from '../model/url.js';
import { awaitRows, type Scrolled, scrollBack, scrollOn } from './in-page/scroll.js';
import type { PageContext } from './page-context.js';
import { settle } from './settle.js';

/** More than a "Back to top" button adds. */
const MIN_GROWTH = 30;

/**
 * Scrolls a page and its scroll boxes to their ends, and adds the links that this reveals to `links`.
 * Returns whether the page now has more content. An endless feed gives false, since its text would differ at every load.
 */
export async function scrollThrough(context: PageContext, scrollKey: string, links: Link[]): Promise<boolean> {
  const { world, profile, deadline } = context;
  const { requests, replies } = context.tab;
  const { size } = replies;
  const key = `scroll ${hashOf(scrollKey)}`;
  // Scrolling is skipped where it has been useless. A list may be longer than the earlier ones, so it gets one jump to its end.
  const jumps = profile.isUseless(key);
  if (jumps && !scrollKey.startsWith('list')) return false;
  const scroll = (mostSteps: number): Promise<Scrolled | undefined> =>
    deadline.race(world.call(scrollOn, awaitRows, mostSteps, jumps && profile.isUseless(key) ? 1000 : 0.9));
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
    if (revealed > 0) profile.noteWait(key, true);
    if (last.steps > 0 && (last.isAtEnd || requests.events !== events)) {
      const before = last.characters;
      await settle(context);
      requests.forgetPolls();
      events = requests.events;
      // A virtual list that rendered its rows late would lose them at the next step.
      const settled = await scroll(0);
      for (const link of settled?.links ?? []) links.push(link);
      revealed += settled?.links.length ?? 0;
      loads += Number(last.links.length > 0 || settled?.characters !== before);
    }
    if (steps >= LIMITS.scrollSteps || loads > LIMITS.scrollLoads || revealed > LIMITS.linksPerPage) return false;
  } while (last.steps > 0);

  const hasGrown = revealed > 0 || last.characters > first.characters + MIN_GROWTH;
  profile.noteWait(key, hasGrown || replies.size > size);
  // Some sites append the next article, and change the URL to that article's.
  if (!hasGrown || withoutQueries(last.url) !== withoutQueries(first.url)) return false;
  await deadline.race(world.call(scrollBack, awaitRows));
  await settle(context);
  return true;
}
