import { setTimeout as sleep } from 'node:timers/promises';
import { Deadline } from '../model/deadline.js';
import { type Failure, failure, pastLimit } from '../model/failure.js';
import { LIMITS } from '../model/limits.js';
import { ROBOT_NAME } from '../model/product.js';
import { CAPTURE_VERSION, type Link, type Snapshot } from '../model/snapshot.js';
import { withoutQueries } from '../model/url.js';
import { Clicker } from './clicking.js';
import { captureFrames } from './frames.js';
import { CAPTURE_PARTS, type Captured, capture } from './in-page/capture/capture.js';
import { declineConsent } from './in-page/decline-consent.js';
import { hasMatch, readState } from './in-page/probe.js';
import { findScrolling } from './in-page/scroll.js';
import type { Toolkit } from './in-page/toolkit.js';
import type { StateReport } from './in-page/track-state.js';
import { mayOpen, openPanels, withOpenPanels } from './opening.js';
import type { PageContext } from './page-context.js';
import { scrollThrough } from './scrolling.js';
import { settle } from './settle.js';

const SELECTOR_POLL = 50;
/** Time kept back from the deadline: to name the selector in the failure, and to take a snapshot after exploring. */
const SELECTOR_RESERVE = 300;
const EXPLORING_RESERVE = 1500;

/** Waits until a page has its content, and declines its consent dialog. Returns a failure if the content never comes. */
export async function awaitContent(context: PageContext): Promise<Failure | undefined> {
  const { world, deadline } = context;
  const { waitFor } = context.request;
  while (waitFor !== undefined) {
    const isThere = await deadline.race(world.call(hasMatch, waitFor));
    if (isThere) break;
    if (isThere === null) return failure(`Chromium cannot read the selector ${waitFor}`, 'never');
    if (deadline.remaining < SELECTOR_RESERVE) return failure(`timed out waiting for ${waitFor}`, 'never');
    await sleep(SELECTOR_POLL);
  }
  let state = await settle(context);
  if (await deadline.race(world.call(declineConsent))) state = await settle(context);
  return state === 'loading' ? failure('timed out while the page was still loading', 'page') : undefined;
}

/** Takes a settled page's snapshot, with all that scrolling and clicking reveal. */
export async function readPage(
  context: PageContext,
): Promise<{ kind: 'read'; snapshot: Snapshot; state: StateReport | null } | Failure> {
  const { tab, world, request } = context;
  await captureFrames(context);
  const answers = await world.call(readAtOnce, capture, readState, findScrolling, LIMITS, ROBOT_NAME, ...CAPTURE_PARTS);
  // The page navigated meanwhile.
  if (!answers) return settle(context).then(() => readPage(context));
  const [json, firstState, scrolling] = answers;
  const { size } = tab.replies;
  const first = toReading(json, context);
  if ('kind' in first) return first;

  tab.interceptor.checkDocument = undefined;
  let latest = first;
  const captureAgain = async (): Promise<readonly string[]> => {
    const again = await world.call(capture, LIMITS, ROBOT_NAME, ...CAPTURE_PARTS);
    const reading = again === undefined ? undefined : toReading(again, context);
    if (!reading || 'kind' in reading) return [];
    latest = reading;
    return reading.unopened;
  };
  const revealed: Link[] = [];
  if (scrolling && (await explore(context, (bounded) => scrollThrough(bounded, scrolling, revealed)))) {
    await captureFrames(context);
    await captureAgain();
    // A virtual list that is scrolled back may hold fewer rows than it did at first.
    const kept = new Set(latest.snapshot.links.map(({ url }) => url));
    revealed.unshift(...first.snapshot.links.filter(({ url }) => !kept.has(url)));
  }
  let snapshot: Snapshot = { ...latest.snapshot, url: first.snapshot.url };
  const { unopened } = latest;
  if (unopened.some(mayOpen)) {
    const known = new Set(snapshot.links.map(({ url }) => url));
    const afterRound = async (): Promise<readonly string[]> => {
      const labels = await captureAgain();
      for (const link of latest.snapshot.links) if (!known.has(link.url) && known.add(link.url)) revealed.push(link);
      return labels;
    };
    const isDone = await explore(context, (bounded) => openPanels(bounded, unopened, afterRound).then(() => true));
    snapshot = withOpenPanels(snapshot, latest.snapshot, isDone === true);
  }
  if (request.click) await explore(context, (bounded) => new Clicker(bounded, revealed).run());
  const links = snapshot.links.concat(revealed).slice(0, LIMITS.linksPerPage);
  // What scrolling or a click has loaded was read by the page's scripts since the first report.
  const later = tab.replies.size > size && !tab.mustClose ? await world.call(readState) : undefined;
  const state = firstState && {
    ...firstState,
    ...later,
    clockReads: [...firstState.clockReads, ...(later?.clockReads ?? [])],
  };
  return { kind: 'read', snapshot: { ...snapshot, links }, state };
}

/** Runs in the page. It makes three calls in one, since each exchange with the browser has a cost. */
function readAtOnce(
  tools: Toolkit,
  take: typeof capture,
  state: typeof readState,
  scrolling: typeof findScrolling,
  limits: typeof LIMITS,
  robotName: string,
  ...parts: typeof CAPTURE_PARTS
): [string, StateReport | null, string | null] {
  return [take(tools, limits, robotName, ...parts), state(tools), scrolling(tools)];
}

function toReading(
  json: string,
  { tab, request, gate }: PageContext,
): { snapshot: Snapshot; unopened: readonly string[] } | Failure {
  const parsed = JSON.parse(json) as Captured;
  if ('overLimit' in parsed) return pastLimit(parsed.overLimit);
  const { unopened = [], ...captured } = parsed;
  if (!captured.url.startsWith('http')) return failure('the page went to an address that is not a web URL', 'page');
  // Apps keep their state in the query string, so rewriting it in place does not make another page.
  const isSamePage = !gate.wasRedirected && withoutQueries(captured.url) === withoutQueries(request.url);
  const url = isSamePage ? request.url : captured.url;
  const directives = [...captured.directives, ...gate.directives];
  const snapshot = {
    ...captured,
    capture: CAPTURE_VERSION,
    url,
    status: gate.status,
    directives,
    failedInputs: tab.requests.failedInputs,
  };
  return { snapshot, unopened };
}

/** Runs under a deadline of its own, so that a timeout or a hang loses neither the snapshot nor the links found so far. */
async function explore<Result>(
  context: PageContext,
  work: (bounded: PageContext) => Promise<Result>,
): Promise<Result | undefined> {
  const time = Math.min(LIMITS.exploringMilliseconds, context.deadline.remaining - EXPLORING_RESERVE);
  if (time <= 0) return undefined;
  const deadline = new Deadline(time, context.deadline.signal);
  try {
    return await deadline.race(work({ ...context, deadline, isNavigating: () => false }));
  } catch {
    context.tab.mustClose = true;
    return undefined;
  } finally {
    deadline.end();
  }
}
