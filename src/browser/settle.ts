import { LIMITS } from '../model/limits.js';
import { type Probe, probe } from './in-page/probe.js';
import type { PendingTimer } from './in-page/toolkit.js';
import type { PageContext } from './page-context.js';

/** Once there is content: how long pending work may take to add more, and how long the page may keep adding. */
const PATIENCE = 2200;
const MAX_GROWING = 8000;
/** The patience for a page that has some text, but still shows a spinner or no prose at all. */
const LONG_PATIENCE = 6000;
/** An empty page with nothing pending may be waiting for a worker or an interval, which cannot be seen. */
const EMPTY_PATIENCE = 3000;
const MAX_META_REFRESH = 5000;
const FIRST_NAP = 100;
const THIN_PROSE = 200;
const RUNS_BEFORE_REPEATING = 2;
/** Time kept back from the deadline, to take the snapshot. */
const RESERVE = 500;

/**
 * Waits until a page is ready, by what it has pending rather than by a fixed quiet time.
 * Returns `loading` if it still shows nothing but a spinner at the deadline, and `cut-short` if it has content and open requests.
 */
export async function settle(context: PageContext): Promise<'settled' | 'cut-short' | 'loading'> {
  const { world, profile, deadline, isNavigating, needWindow } = context;
  const { requests, replies } = context.tab;
  const reserve = Math.min(RESERVE, deadline.remaining / 4);
  /** For each timer that was waited for, the page's text and number of requests at the time. */
  const awaitedTimers = new Map<string, string>();
  /** How often each timer had run when the text last grew. A timer that keeps adding text is not polling. */
  const runsAtGrowth = new Map<string, number>();
  let contentAt: number | undefined;
  let grewAt = performance.now();
  let busyAt = grewAt;
  let largest = 0;
  let last: Probe | undefined;

  // Probing is wasted while the page still waits for its first replies.
  if (requests.open.some(({ endpoint, repeats }) => !repeats && !profile.isUseless(endpoint)))
    await deadline.race(requests.idle(FIRST_NAP));
  for (;;) {
    const eventsBefore = requests.events;
    // A script that is compiling shows no activity, so a page with little text is watched for longer.
    const page = await deadline.race(
      world.call(probe, last && last.prose < THIN_PROSE ? 40 : 10, LIMITS.elementsPerPage),
    );
    // There is no point in waiting, since the capture will refuse a page that is too large.
    if (page === 'too-large') return 'settled';
    const now = performance.now();
    if (isNavigating() || !page) {
      [contentAt, grewAt, largest, last] = [undefined, now, 0, undefined];
      await deadline.race(requests.idle(10));
      continue;
    }
    if (page.size > largest) {
      [largest, grewAt] = [page.size, now];
      runsAtGrowth.clear();
    }
    for (const { key, fired } of page.timers) if (!runsAtGrowth.has(key)) runsAtGrowth.set(key, fired);
    const repeats = ({ key, fired }: PendingTimer): boolean =>
      fired >= RUNS_BEFORE_REPEATING && fired > (runsAtGrowth.get(key) ?? 0);

    const spins = page.hasScripts && page.showsSpinner;
    const isShell = page.hasScripts && (page.size === 0 || page.hasEmptyMount || (spins && page.prose < THIN_PROSE));
    const isUnfinished = isShell || !page.parsed || (page.refreshIn !== null && page.refreshIn <= MAX_META_REFRESH);
    if (isUnfinished) [contentAt, grewAt] = [undefined, now];
    else contentAt ??= now;

    const isDoubtful = spins || (page.hasScripts && page.prose === 0);
    const patienceLeft =
      Math.min(grewAt + (isDoubtful ? LONG_PATIENCE : PATIENCE), (contentAt ?? now) + MAX_GROWING) - now;
    const isWorthWaiting = (key: string): boolean => isShell || isDoubtful || !profile.isUseless(key);
    const open = requests.open.filter((request) => isShell || (!request.repeats && isWorthWaiting(request.endpoint)));
    const timers = page.timers.filter(
      (timer) =>
        !repeats(timer) && (isShell || timer.dueIn < patienceLeft) && (timer.isAnonymous || isWorthWaiting(timer.key)),
    );
    const isWaiting = open.length > 0 || timers.length > 0;
    if (page.needsWindow) needWindow();
    const isThinAtFirstSight = page.hasScripts && page.prose < THIN_PROSE && !last;
    const isMoving = !page.quiet || requests.events !== eventsBefore || isThinAtFirstSight;
    if (isWaiting || page.size > (last?.size ?? 0)) busyAt = now;
    last = page;
    // A request may bring content on another day, so a timer that makes one is never useless.
    const progress = `${page.signature} ${replies.size}`;

    const isOutOfTime = deadline.remaining < reserve;
    if (isUnfinished) {
      const hasStalled = page.parsed && now - busyAt > (spins || !isShell ? LONG_PATIENCE : EMPTY_PATIENCE);
      if (isOutOfTime || hasStalled)
        return page.prose === 0 && (spins || !page.parsed || open.length > 0) ? 'loading' : 'settled';
    } else if (isOutOfTime || patienceLeft <= 0 || !(isWaiting || isMoving)) {
      for (const [key, before] of awaitedTimers) profile.noteWait(key, before !== progress);
      for (const key of page.writers) profile.noteWait(key, true);
      if (patienceLeft <= 0) for (const { endpoint } of open) profile.noteWait(endpoint, false);
      return open.length > 0 ? 'cut-short' : 'settled';
    }

    // What happens next can be attributed to the timers only if nothing else is pending.
    if (open.length === 0 && !isMoving) {
      for (const { key } of timers) if (!awaitedTimers.has(key)) awaitedTimers.set(key, progress);
    }
    if (isWaiting || isUnfinished) {
      const nap = open.length > 0 ? 200 : Math.min(100, ...timers.map(({ dueIn }) => dueIn));
      await deadline.race(requests.idle(Math.max(0, Math.min(nap, deadline.remaining - reserve))));
    }
  }
}
