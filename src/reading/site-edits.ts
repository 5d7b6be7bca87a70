import QuickLRU from 'quick-lru';
import type { HostId } from '../model/page.js';
import type { Visit } from '../visit/visit.js';

interface Edit {
  /** The pages whose own loads have confirmed it. */
  confirmed: number;
  /** It has failed to hold on some page, as one arm of an A/B test does. */
  hasFailed: boolean;
  /** The pages that it has been vouched for. */
  spared: number;
  /** The visits that are confirming it now. */
  readonly hearings: Set<Promise<void>>;
}

/** So many pages must confirm an edit before it is trusted on others. One arm of an even A/B test manages that in 1 pass of 32. */
const WITNESSES = 5;
/** The 50th and the 200th page confirm the edit anyway, and then every 1,000th. */
const isSpotCheck = (count: number): boolean => count === 50 || count === 200 || count % 1000 === 0;

/** The edits that one pass has met on each host. Once a few pages have confirmed one, they vouch for it on the rest. */
export class SiteEdits {
  readonly #edits = new QuickLRU<string, Edit>({ maxSize: 2000 });
  readonly #latest = new QuickLRU<HostId, string>({ maxSize: 1000 });
  readonly #witnesses = new WeakMap<Visit, { readonly name: string; readonly edit: Edit; close(): void }>();

  /** The edit that the host's next page most likely has. */
  latestVouched({ page }: Visit): string | undefined {
    return this.#latest.get(page.hostId);
  }

  /** Whether one load that shows this edit is enough. If not, the visit is a witness, and must `testify`. */
  async vouchFor(visit: Visit, name: string): Promise<boolean> {
    if (this.#witnesses.has(visit)) return false;
    const key = `${visit.page.hostId} ${visit.freshSince} ${name}`;
    const edit = this.#edits.get(key) ?? { confirmed: 0, hasFailed: false, spared: 0, hearings: new Set() };
    this.#edits.set(key, edit);
    while (!edit.hasFailed && edit.confirmed < WITNESSES && edit.confirmed + edit.hearings.size >= WITNESSES)
      await visit.waitFor(Promise.race(edit.hearings));
    if (!edit.hasFailed && edit.confirmed >= WITNESSES && !isSpotCheck(++edit.spared)) {
      this.#latest.set(visit.page.hostId, name);
      return true;
    }
    let close = (): void => {};
    const hearing: Promise<void> = new Promise<void>((resolve) => {
      close = resolve;
      void visit.ended.then(resolve);
    }).then(() => void edit.hearings.delete(hearing));
    edit.hearings.add(hearing);
    this.#witnesses.set(visit, { name, edit, close });
    return false;
  }

  /** Takes the edit that a visit's loads have settled on, if any. It counts only if `vouchFor` made the visit a witness. */
  testify(visit: Visit, name: string | undefined): void {
    const witness = this.#witnesses.get(visit);
    if (!witness) return;
    if (name === witness.name) witness.edit.confirmed++;
    else witness.edit.hasFailed = true;
    witness.close();
  }
}
