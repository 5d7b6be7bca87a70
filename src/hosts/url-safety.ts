import type { SkipReason } from '../model/page.js';
import type { Guarding } from '../network/guard.js';
import { isSignOutUrl } from '../site/sign-out.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';

type Target = Pick<PageRow, 'url' | 'hostId' | 'isSeed' | 'isVouched'>;

/** Refuses the URLs that would do harm: sign-out links, and private addresses that a public page leads to. */
export class UrlSafety {
  constructor(
    private readonly store: Tables<'hosts'>,
    private readonly guard: Guarding,
    private readonly isSignedIn: (url: string) => boolean,
  ) {}

  async refusal(target: Target): Promise<SkipReason | undefined> {
    if (!target.isSeed && isSignOutUrl(target.url, this.isSignedIn(target.url))) return 'sign-out';
    return (await this.mayConnect(target)) ? undefined : 'private';
  }

  /** Also notes whether the host is private, since its pages may then lead to other private addresses. */
  async mayConnect({ url, hostId, isVouched }: Target): Promise<boolean> {
    const standing = await this.guard.admit(url, isVouched === 1);
    if (standing !== 'refused') this.store.hosts.setPrivate(hostId, standing === 'private');
    return standing !== 'refused';
  }
}
