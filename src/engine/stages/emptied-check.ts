import type { PageLoader } from '../../fetch/page-loader.js';
import { LEAST_TO_BE_EMPTIED } from '../../hosts/health-verdict.js';
import type { Clock } from '../../model/clock.js';
import { DAY, MINUTE } from '../../model/duration.js';
import { type Failure, failure } from '../../model/failure.js';
import { isPresent } from '../../model/page.js';
import { siteOf } from '../../model/url.js';
import type { Watch, WatchDirectory } from '../../model/watch.js';
import type { PageRow } from '../../store/pages.js';
import type { Tables } from '../../store/store.js';
import type { Extracted } from '../../visit/results.js';
import type { Visits } from '../../visit/visit.js';

const HELD: Failure = failure('it is gone, as is most of its site; its removal is held for a day', 'never', 'emptied');
/** The most pages that are asked about, the one that has gone included. */
const SAMPLE = 21;
/** If so many are there and no other is gone, the rest are not asked about. */
const ENOUGH_PRESENT = 6;
/** A finding holds for this long. One that the site is well also ends after so many removals, and then after twice as many. */
const FINDING_LASTS = MINUTE;
const REMOVALS_BEFORE_RECHECK = 4;

interface Finding {
  readonly isEmptied: Promise<boolean>;
  /** Infinity while it is being made. */
  endsAt: number;
  /** The removals that have been let through in a row, and at how many the site is checked again. */
  removals: number;
  readonly recheckAt: number;
}

function isRemoval(page: PageRow, shown: Extracted | Failure): boolean {
  if (shown.kind === 'failure' || !isPresent(page.state)) return false;
  return shown.kind === 'gone' || shown.kind === 'noindex' || shown.address.url !== page.url;
}

/** Before a removal is recorded, loads a sample of the site's other pages to see whether most have gone with it. */
export class EmptiedCheck {
  /** By watch and site. */
  readonly #findings = new Map<string, Finding>();

  constructor(
    private readonly deps: {
      store: Tables<'pages' | 'health'>;
      watches: WatchDirectory;
      visits: Visits;
      loader: PageLoader;
      clock: Clock;
    },
  ) {}

  /** Returns the failure to record in place of a removal that is held. */
  async hold(page: PageRow, shown: Extracted): Promise<Failure | undefined> {
    const { store, watches, clock } = this.deps;
    const watch = isRemoval(page, shown) && watches.holdersOf(page).find(({ settings }) => settings.alertHealth);
    if (!watch) return undefined;
    const site = siteOf(page.url);
    const health = store.health.get(watch.id, site);
    if (health?.state === 'emptied' && clock.now() - health.since >= DAY) return undefined;

    const finding = this.#findingOn(watch, site, page);
    if (await finding.isEmptied) return HELD;
    finding.removals++;
    return undefined;
  }

  #findingOn(watch: Watch, site: string, gone: PageRow): Finding {
    const { clock } = this.deps;
    for (const [key, { endsAt }] of this.#findings) if (endsAt <= clock.now()) this.#findings.delete(key);
    const key = `${watch.id} ${site}`;
    const known = this.#findings.get(key);
    if (known && known.removals < known.recheckAt) return known;
    const removals = known?.removals ?? 0;
    const finding: Finding = {
      isEmptied: this.#isEmptied(watch, site, gone).finally(() => (finding.endsAt = clock.now() + FINDING_LASTS)),
      endsAt: Infinity,
      removals,
      recheckAt: Math.max(2 * removals, REMOVALS_BEFORE_RECHECK),
    };
    this.#findings.set(key, finding);
    return finding;
  }

  async #isEmptied(watch: Watch, site: string, first: PageRow): Promise<boolean> {
    const { store, watches, visits, loader } = this.deps;
    const picked = store.health.sample(watches.pagesOf(watch), site, SAMPLE).filter((id) => id !== first.id);
    const witnesses = picked.slice(0, SAMPLE - 1).map((id) => store.pages.get(id));
    const needed = Math.max(LEAST_TO_BE_EMPTIED, Math.floor((witnesses.length + 1) / 2) + 1);
    let gone = 1;
    for (const [asked, witness] of witnesses.entries()) {
      const isHopeless = gone + witnesses.length - asked < needed || (gone === 1 && asked >= ENOUGH_PRESENT);
      if (gone >= needed || isHopeless || watch.isPaused) break;
      if (isRemoval(witness, await visits.run(witness, (visit) => loader.loadAndExtract(visit)))) gone++;
    }
    return gone >= needed;
  }
}
