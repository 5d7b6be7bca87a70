import type { Extraction, ReadPage } from '../content/extraction.js';
import { extractorKey } from '../content/extractor-key.js';
import type { Clock } from '../model/clock.js';
import { type Failure, failure } from '../model/failure.js';
import type { PageRules } from '../model/rules.js';
import type { SettingsFor } from '../model/settings.js';
import { withoutBody } from '../model/snapshot.js';
import { addressOf } from '../model/url.js';
import { isSignInUrl } from '../site/sign-out.js';
import { unpack, unpackJson } from '../store/packing.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import type { Extracted, Load } from '../visit/results.js';
import type { Visit } from '../visit/visit.js';
import { classify, type Expected, mayBeSignInPage, SIGN_IN_PAGE, type StoredPage } from './classify.js';
import { withDownloadRead } from './documents/file-load.js';
import { THREAD_POOL } from './thread-pool.js';

interface Request extends Expected {
  readonly url: string;
  readonly signal: AbortSignal;
  rulesFor(url: string): PageRules;
}

/** The extract stage: turns a load into content, or into the reason why it has none. */
export class Extractor {
  /** A fetcher may look at a load before it vouches for it. The stage then gets the same answer without the work. */
  readonly #done = new WeakMap<Load, Promise<Extracted | Failure>>();

  constructor(
    private readonly store: Tables<'pages' | 'snapshots' | 'versions' | 'visits'>,
    private readonly settingsFor: SettingsFor,
    private readonly isSignedIn: (url: string) => boolean,
    private readonly clock: Clock,
  ) {}

  extract(load: Load, { page, settings, deadline, replacesVersion }: Visit): Promise<Extracted | Failure> {
    const extracted =
      this.#done.get(load) ??
      extractLoad(load, {
        url: page.url,
        signal: deadline.signal,
        isSeed: page.isSeed === 1,
        isSignedIn: this.isSignedIn(page.url),
        stored: () => (replacesVersion ? undefined : this.#stored(page)),
        rulesFor: (url) => (url === page.url ? settings : this.settingsFor({ url })).rules,
      });
    this.#done.set(load, extracted);
    return extracted;
  }

  #stored({ id, hostId, version, lastError }: PageRow): StoredPage | undefined {
    const { pages, snapshots, versions, visits } = this.store;
    const content = versions.latestContent(id);
    const failuresFor: StoredPage['failuresFor'] = (reason) => {
      const latest = lastError === reason ? visits.of(id) : [];
      const lastSuccess = latest.findIndex(({ outcome }) => outcome !== 'error');
      const failed = lastSuccess < 0 ? latest : latest.slice(0, lastSuccess);
      const now = this.clock.now();
      return {
        visits: failed.length,
        duration: now - (failed.at(-1)?.at ?? now),
        pages: pages.countFailing(hostId, reason),
      };
    };
    return content && { content, snapshot: () => unpack(snapshots.latest(id, version).packed), failuresFor };
  }
}

/** As `Extractor.extract`, for a load that is no part of a visit. */
export async function extractLoad(load: Load, request: Request): Promise<Extracted | Failure> {
  if (load.kind === 'failure') return load;
  const { url, status } = load.kind === 'page' ? load.snapshot : load;
  const address = addressOf(url);
  if (!address) return failure('redirects to an address that is no web URL, or is too long', 'never');
  const isSentToSignIn = request.isSignedIn && isSignInUrl(url) && !isSignInUrl(request.url);
  if (isSentToSignIn && load.kind !== 'page') return SIGN_IN_PAGE;
  const landing = { address, status, via: load.via, inputs: load.inputs, sources: load.sources };
  if (load.kind === 'gone') return { ...landing, kind: 'gone', reason: `HTTP ${status}` };
  if (load.kind === 'redirect' && isSignInUrl(url) && request.stored()) return SIGN_IN_PAGE;
  if (load.kind === 'file' && load.download)
    return extractLoad(await withDownloadRead(load, request.rulesFor(address.url), request.signal), request);
  if (load.kind !== 'page') return { ...load, ...landing };

  const { snapshot, extraction } = await readUnder(request.rulesFor(address.url), load, request.signal);
  if (isSentToSignIn && (snapshot.file || mayBeSignInPage(extraction))) return SIGN_IN_PAGE;
  if (snapshot.file) return { ...landing, ...extraction, kind: 'content', snapshot };
  return classify(snapshot, extraction, { ...landing, route: load.route }, request);
}

/** Extracts a load on a thread, unless it carries an extraction that holds under these rules. */
export async function readUnder(
  rules: PageRules,
  load: Extract<Load, { kind: 'page' }>,
  signal: AbortSignal,
): Promise<ReadPage> {
  const url = addressOf(load.snapshot.url)?.url ?? load.snapshot.url;
  const extract = (json: string): Promise<Extraction> => THREAD_POOL.run('extractPage', { url, json, rules }, signal);
  if (!load.extraction) {
    // Extraction does not read the links, and the store has a table of their own for them.
    const json = JSON.stringify({ ...load.snapshot, links: [] });
    return { snapshot: withoutBody(load.snapshot), extraction: await extract(json) };
  }
  // Only the selectors decide the content, and the key names them. A redirect may have led to a page with others.
  const { snapshot, extraction } = load;
  if (extraction.extractor === extractorKey(rules)) return { snapshot, extraction: { ...extraction, rules } };
  return { snapshot, extraction: await extract(unpackJson(extraction.packedSnapshot)) };
}
