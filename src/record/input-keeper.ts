import type { Clock } from '../model/clock.js';
import { type Input, type Inputs, RECORDING } from '../model/inputs.js';
import type { PageSettings, SettingsFor } from '../model/settings.js';
import { sealed } from '../site/masks.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import { contentIn, type Finding } from '../visit/results.js';
import { parseBan, routeBan, settingsKey } from '../visit/shortcut-bans.js';

const HARMLESS_HEADER = /^(accept|content-type|x-requested-with|cache-control|pragma|referer|origin)$/i;
const SECRET_PARAMETER = /(^|[?&"])[\w-]*(token|key|secret|auth|sig|session|password)[\w-]*(=|"\s*:)/i;

function mayHoldSecret({ url, body = '', headers = {} }: Input): boolean {
  return (
    [url, body, headers.referer ?? ''].some((text) => SECRET_PARAMETER.test(text)) ||
    Object.keys(headers).some((name) => !HARMLESS_HEADER.test(name))
  );
}

/** Stores what a page was rendered from, so that its next visit can be a revalidation, or else why it cannot. */
export class InputKeeper {
  constructor(
    private readonly store: Tables<'inputs' | 'lessons'>,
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
    const { restsFor, isUnsteady } = finding.revalidationBan ?? {};
    const kept = unexplained
      ? { replies: [], hasRouter: inputs.hasRouter, residue: inputs.residue, unexplained, restsFor, isUnsteady }
      : { ...inputs, replies: sealed(inputs, contentIn(finding), Date.now()) };
    const stored = { ...kept, key, recording: RECORDING, unparsable: finding.unparsable };
    if (via !== 'route' && via !== 'parse') {
      this.store.inputs.set(page.id, stored, undefined, this.clock.now());
      return;
    }
    // A route or a parse does not count as a render, so it must not delay the page's next periodic one.
    const isFirst = page.version === 0;
    const drawnAt = (isFirst ? undefined : this.store.inputs.get(page.id)?.drawnAt) ?? this.clock.now();
    this.store.inputs.set(page.id, stored, isFirst || via === 'parse' ? via : undefined, drawnAt);
    // The shortcut may have failed a check while this visit was under way.
    if ((via === 'route' ? routeBan : parseBan)({ page, settings }, this.store, this.clock.now()))
      this.store.inputs.doubt(page.hostId, via, isFirst ? drawnAt : this.clock.now() + 1);
  }

  /** As the end of the sentence "It …". */
  #whyUseless(page: PageRow, { unexplained, replies, cookieWrites }: Inputs, finding: Finding): string | undefined {
    const known = finding.revalidationBan?.unexplained ?? unexplained;
    if (known) return known;
    const { ignored } = finding.comparison ?? {};
    if (ignored === 'noise' || ignored === 'flapping') return 'shows other content from one load to the next';
    // A signed-in page's tokens are never stored.
    if (this.isSignedIn(page.url) && (cookieWrites || replies.some(mayHoldSecret))) return 'signs its own requests';
    return replies.some(({ role }) => role === 'document' || role === 'file') ? undefined : 'has no document on record';
  }
}
