import type { PageLoader } from '../../fetch/page-loader.js';
import type { Revalidator } from '../../fetch/revalidate/revalidate-fetcher.js';
import { type Routing, TIME_IN_DOUBT } from '../../fetch/route/route-fetcher.js';
import type { Turn } from '../../frontier/throttle.js';
import type { Failure } from '../../model/failure.js';
import type { Settings } from '../../model/settings.js';
import type { Reading } from '../../reading/extracted.js';
import { InputFaults } from '../../reading/input-faults.js';
import type { Judge } from '../../reading/version-comparer.js';
import type { PageRow } from '../../store/pages.js';
import type { Store } from '../../store/store.js';
import { confirm, type Finding, type Unchanged } from './confirm.js';

export interface LookerParts {
  readonly store: Store;
  readonly settings: Settings;
  readonly loader: PageLoader;
  readonly judge: Judge;
  readonly routing: Routing;
  readonly revalidator: Revalidator;
}

interface Try {
  readonly isFirst: boolean;
  readonly isLast: boolean;
}

/** Finds out what a page is now, by the cheapest way that can be trusted. Only a first try takes a shortcut. */
export class Looker {
  readonly #inputFaults: InputFaults;

  constructor(private readonly parts: LookerParts) {
    this.#inputFaults = new InputFaults(parts.store.snapshots);
  }

  look(page: PageRow, turn: Turn, attempt: Try): Promise<Finding | Unchanged | Failure> {
    const { revalidator, loader } = this.parts;
    if (!attempt.isFirst) return this.#draw(page, attempt, { turn, mayRoute: false });
    return revalidator.look(page, turn, {
      draw: (how) => this.#draw(page, attempt, how),
      readsAlikeAfter: async (clockShift) => {
        const reading = await loader.load(page, undefined, { clockShift });
        return reading.kind === 'failure' && reading.retry === 'host' ? reading : this.#readsAsStored(page, reading);
      },
    });
  }

  async #draw(
    page: PageRow,
    attempt: Try,
    { turn, mayRoute }: { turn?: Turn; mayRoute: boolean },
  ): Promise<Finding | Failure> {
    const { loader, routing, judge, store, settings } = this.parts;
    const stored = store.versions.latestContent(page.id);
    const isRedone = page.state === 'ok' && store.inputs.isInDoubt(page.id, Date.now() - TIME_IN_DOUBT);
    const hasContent = page.state === 'ok' && stored !== undefined && !isRedone;
    const first =
      mayRoute && !isRedone && (hasContent || page.state === 'queued')
        ? await routing.load(page, stored, turn, hasContent ? (routed) => this.#readsAsStored(page, routed) : undefined)
        : await loader.load(page, isRedone ? undefined : stored, { turn, isConfirming: !attempt.isFirst });
    if (first.kind === 'failure') return first;
    if (hasContent) {
      const finding = await confirm(page.url, first, {
        judge: (loads) => judge.judge(page, loads),
        loadAgain: (pause) => loader.loadAgain(page, stored, pause),
      });
      if (finding.kind === 'failure' || finding.reading.kind !== 'content') return finding;
      const fault =
        finding.judgement?.diff && this.#inputFaults.checkChange(page, finding.reading, stored.blocks, attempt.isLast);
      return fault ?? (settings.click ? withLinksOf(first, finding) : finding);
    }
    if (page.state === 'file' && first.kind === 'gone') {
      const again = await loader.loadAgain(page, stored);
      return again.kind === 'failure' ? again : { kind: 'finding', reading: again };
    }
    const fault = first.kind === 'content' ? this.#inputFaults.checkFirst(first, attempt.isLast) : undefined;
    return fault ?? { kind: 'finding', reading: first, isRedone };
  }

  #readsAsStored(page: PageRow, reading: Reading | Failure): boolean {
    if (reading.kind !== 'content' || reading.address.url !== page.url) return false;
    const judgement = this.parts.judge.judge(page, [reading]);
    return judgement.kind === 'judgement' && judgement.isExact === true;
  }
}

/** Only the first load of a visit is clicked. */
function withLinksOf(first: Reading, finding: Finding): Finding {
  const { reading } = finding;
  if (first === reading || first.kind !== 'content' || reading.kind !== 'content') return finding;
  const snapshot = { ...reading.snapshot, links: [...reading.snapshot.links, ...first.snapshot.links] };
  return { ...finding, reading: { ...reading, snapshot, inputs: first.inputs } };
}
