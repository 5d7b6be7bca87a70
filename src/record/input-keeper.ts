import { settingsKey } from '../fetch/bans.js';
import type { Clock } from '../model/clock.js';
import type { Input, Inputs } from '../model/inputs.js';
import type { PageSettings, SettingsFor } from '../model/settings.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import type { Finding } from '../visit/results.js';

const HARMLESS_HEADER = /^(accept|content-type|x-requested-with|cache-control|pragma)$/i;
const SECRET_PARAMETER = /[?&][\w-]*(token|key|secret|auth|sig|session|password)[\w-]*=/i;

function mayHoldSecret({ url, headers = {} }: Input): boolean {
  return SECRET_PARAMETER.test(url) || Object.keys(headers).some((name) => !HARMLESS_HEADER.test(name));
}

/** Stores what a page was rendered from, so that its next visit can be a revalidation, or else why it cannot. */
export class InputKeeper {
  constructor(
    private readonly store: Tables<'inputs'>,
    private readonly settingsFor: SettingsFor,
    private readonly isSignedIn: (url: string) => boolean,
    private readonly clock: Clock,
    /** An `onPage` hook may have done anything to the page, so its inputs explain nothing. */
    private readonly hasHook: boolean,
  ) {}

  keep(page: PageRow, finding: Finding, settings: PageSettings = this.settingsFor(page)): void {
    const { inputs, via } = finding.extracted;
    if (!inputs || this.hasHook) {
      this.store.inputs.forget(page.id);
      return;
    }
    const key = settingsKey(settings);
    const unexplained = this.#whyUseless(page, inputs, finding);
    const { restsFor } = finding.revalidationBan ?? {};
    const kept = unexplained ? { replies: [], hasRouter: inputs.hasRouter, unexplained, restsFor } : inputs;
    this.store.inputs.set(page.id, { ...kept, key }, via === 'route' && page.version === 0, this.clock.now());
  }

  /** As the end of the sentence "It …". */
  #whyUseless(page: PageRow, { unexplained, replies }: Inputs, finding: Finding): string | undefined {
    const known = finding.revalidationBan?.unexplained ?? unexplained;
    if (known) return known;
    const { ignored } = finding.comparison ?? {};
    if (ignored === 'noise' || ignored === 'flapping') return 'shows other content from one load to the next';
    // A signed-in page's tokens are never stored.
    if (this.isSignedIn(page.url) && replies.some(mayHoldSecret)) return 'signs its own requests';
    return replies.some(({ role }) => role === 'document' || role === 'file') ? undefined : 'has no document on record';
  }
}
