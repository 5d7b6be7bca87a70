import { LIMITS } from '../model/limits.js';
import type { Snapshot } from '../model/snapshot.js';
import { withoutQueries } from '../model/url.js';
import { SIGN_OUT_LABEL } from '../site/sign-out.js';
import { isActionLabel } from '../site/writes.js';
import { forbidSideEffects } from './clicking.js';
import { pressUnopened } from './in-page/capture/unopened.js';
import type { PageContext } from './page-context.js';
import { settle } from './settle.js';

/** "DELETE /boats" heads an operation in an API's manual, and "Cancel at any time?" an answer. */
const ONLY_NAMES_A_TOPIC = /^[A-Z]+\s*\/|[?？]$/;

/** Whether a control that says it opens a panel may be pressed. */
export function mayOpen(label: string): boolean {
  return ONLY_NAMES_A_TOPIC.test(label) || !(isActionLabel(label) || SIGN_OUT_LABEL.test(label));
}

/**
 * Opens the panels that an app draws only on a click, beginning with the controls that have these labels.
 * `capture` is called after each round of presses, and returns the labels for the next.
 */
export async function openPanels(
  context: PageContext,
  firstLabels: readonly string[],
  capture: () => Promise<readonly string[]>,
): Promise<void> {
  const { tab, world, deadline } = context;
  // Writes stay blocked until the tab is gone, because a press may have set a timer.
  tab.mustClose = true;
  await tab.interceptor.enable({ blocksWrites: true });
  await forbidSideEffects(context);
  let presses = 0;
  let labels = firstLabels;
  for (let round = 0; round < LIMITS.openingRounds && labels.length > 0 && presses < LIMITS.panelsOpened; round++) {
    const allowed = labels.map((label) => mayOpen(label) && ++presses <= LIMITS.panelsOpened);
    await deadline.race(world.call(pressUnopened, allowed));
    await settle(context);
    labels = await deadline.race(capture());
  }
}

/** Panels that there was no time to open count as a failed input, so that their absence is not taken for an edit. */
export function withOpenPanels(unopened: Snapshot, { body, failedInputs }: Snapshot, isDone: boolean): Snapshot {
  const missed = isDone ? [] : [{ endpoint: `${withoutQueries(unopened.url)}#panels`, wasRefused: false }];
  return { ...unopened, body, unopenedBody: unopened.body, failedInputs: [...failedInputs, ...missed] };
}
