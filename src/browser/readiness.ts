import { setTimeout as sleep } from 'node:timers/promises';
import { type Failure, failure } from '../model/failure.js';
import { declineConsent } from './in-page/decline-consent.js';
import type { Toolkit } from './in-page/toolkit.js';
import { settle } from './settle.js';
import type { Stage } from './stage.js';

const SELECTOR_POLL = 50;
/** Time kept back from the deadline, so that the failure can name the selector. */
const RESERVE = 300;

function isShown({ elements }: Toolkit, selector: string): boolean | null {
  try {
    return elements().some((element) => element.matches(selector));
  } catch {
    return null;
  }
}

/** Waits until a page has its content, and no consent dialog over it. Returns why it never had. */
export async function awaitContent(stage: Stage, waitFor: string | undefined): Promise<Failure | undefined> {
  const { world, deadline } = stage;
  while (waitFor !== undefined) {
    const isThere = await deadline.race(world.callWithToolkit(isShown, waitFor));
    if (isThere) break;
    if (isThere === null) return failure(`Chromium cannot read the selector ${waitFor}`, 'never');
    if (deadline.remaining < RESERVE) return failure(`timed out waiting for ${waitFor}`, 'never');
    await sleep(SELECTOR_POLL);
  }
  let state = await settle(stage);
  if (await deadline.race(world.call(declineConsent))) state = await settle(stage);
  return state === 'loading' ? failure('timed out while the page was still loading', 'page') : undefined;
}
