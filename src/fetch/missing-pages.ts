import QuickLRU from 'quick-lru';
import type { LoadResult } from '../browser/renderer.js';
import { isSameNotice } from '../content/same-page.js';
import type { Content } from '../model/block.js';
import { inputFailure, ownFaults } from '../reading/classify.js';
import { readUnder } from '../reading/extractor.js';
import type { Visit } from '../visit/visit.js';

const MADE_UP_NAME = 'freshet-no-such-page';

/** Loads another URL as part of the visit. Undefined if that URL may not be requested. */
type LoadOther = (url: string) => Promise<LoadResult | undefined>;

/**
 * A static host answers an app's deep links with status 404 and the app, whether they exist or not. Such a page is
 * missing if the app draws the same for a made-up URL beside it.
 */
export class MissingPages {
  /** What the made-up URLs have shown in this pass. Null for one that gave no page. */
  readonly #notices = new QuickLRU<string, Content | null>({ maxSize: 200 });

  /** Any load but that of such a page is returned as it is. */
  async judge(load: LoadResult, visit: Visit, loadOther: LoadOther): Promise<LoadResult> {
    if (load.kind !== 'page' || load.missingAt === undefined) return load;
    const { via, inputs, missingAt } = load;
    const { settings, deadline, freshSince } = visit;
    const { snapshot, extraction } = await readUnder(settings.rules, load, deadline.signal);
    const [fault] = ownFaults(snapshot);
    // An app whose data does not come draws the same everywhere.
    const missing: LoadResult = fault
      ? { ...inputFailure(fault), via }
      : { kind: 'gone', via, url: missingAt, status: 404, inputs };
    const isBlank = extraction.softError === 'empty' || extraction.softError === 'not-found';
    if (isBlank) return missing;

    const madeUp = new URL(MADE_UP_NAME, missingAt.replace(/\/?([?#].*)?$/, '')).href;
    const key = `${settings.watch} ${freshSince} ${extraction.extractor} ${madeUp}`;
    let notice = this.#notices.get(key);
    if (notice === undefined) {
      const other = await loadOther(madeUp);
      if (other?.kind === 'failure' && other.retry !== 'never') return other;
      const read = other?.kind === 'page' ? await readUnder(settings.rules, other, deadline.signal) : undefined;
      notice = read?.extraction.content ?? null;
      this.#notices.set(key, notice);
    }
    return notice && isSameNotice(notice, extraction.content) ? missing : { ...load, snapshot, extraction };
  }
}
