import type { HostId, PageId, SkipReason } from '../../model/page.js';
import type { Guard } from '../../network/guard.js';
import type { Focus } from '../../order/strategy.js';
import type { Duplicates } from '../../record/duplicates.js';
import type { Traps } from '../../record/traps.js';
import type { StoredCredentials } from '../../settings/credentials.js';
import { isSignOutUrl } from '../../site/sign-out.js';
import type { PageRow } from '../../store/pages.js';
import type { Store } from '../../store/store.js';

export interface ScreeningParts {
  readonly store: Store;
  readonly guard: Guard;
  readonly credentials: StoredCredentials;
  readonly duplicates: Duplicates;
  readonly traps: Traps;
  readonly focus: Pick<Focus, 'isTooFar'>;
}

export interface Skip {
  readonly skipReason: SkipReason;
  readonly detail?: string;
  readonly sameAs?: PageId;
}

/** Decides, when a page's turn has come, whether it is left out without a request. */
export class Screening {
  constructor(private readonly parts: ScreeningParts) {}

  /** Why a page is not worth a visit. */
  worthless(page: PageRow): Skip | undefined {
    const { focus, duplicates, traps } = this.parts;
    if (page.skipReason === 'sign-out') return { skipReason: 'sign-out' };
    if (page.state !== 'queued' || page.isSeed) return undefined;
    if (focus?.isTooFar(page.id)) return { skipReason: 'far-from-topic' };
    const original = duplicates.presumedOriginal(page);
    if (original) return { skipReason: 'duplicate', sameAs: original.id };
    const detail = traps.reasonAgainst(page);
    return detail === undefined ? undefined : { skipReason: 'trap', detail };
  }

  /** Why a URL must not be requested. */
  async unsafe(
    url: string,
    host: HostId,
    { isSeed, isVouched }: Pick<PageRow, 'isSeed' | 'isVouched'>,
  ): Promise<SkipReason | undefined> {
    if (!isSeed && isSignOutUrl(url, this.parts.credentials.isSignedIn(url))) return 'sign-out';
    return (await this.admits(url, host, isVouched === 1)) ? undefined : 'private';
  }

  /** Asks the guard, and notes whether the host vouches for what its pages lead to. */
  async admits(url: string, host: HostId, isVouched: boolean): Promise<boolean> {
    const standing = await this.parts.guard.admit(url, isVouched);
    if (standing !== 'refused') this.parts.store.hosts.setPrivate(host, standing === 'private');
    return standing !== 'refused';
  }
}
