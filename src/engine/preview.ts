import { findBrowser } from '../browser/find-browser.js';
import { explain } from '../content/extract.js';
import { checkSelectors } from '../content/selectors.js';
import { SOFT_ERRORS, softErrorOf } from '../content/soft-error.js';
import { markdownOf } from '../model/block.js';
import { fileReason, NO_WEB_PAGE, SKIP_REASONS } from '../model/page.js';
import { readTypedSeed } from '../model/range.js';
import { resolveSettings } from '../model/settings.js';
import { addressOf, hostOf } from '../model/url.js';
import type { WatchSettings } from '../model/watch.js';
import { StoredCredentials, splitAccess } from '../settings/credentials.js';
import { rulesFor, settingsIn } from '../settings/page-settings.js';
import { SinglePages } from './single-pages.js';

export type SeedPreview =
  | {
      readonly verdict: 'readable';
      /** Where its redirects led. */
      readonly url: string;
      readonly title: string;
      /** How its content begins. */
      readonly markdown: string;
      /** The other pages of its host that it links to. */
      readonly links: number;
      /** Set if the page looks like a soft error page. */
      readonly notice: string | null;
    }
  /** A `file`, such as a sitemap or a feed, is a seed as good as any. robots.txt makes one `forbidden`. */
  | { readonly verdict: 'file' | 'forbidden' | 'failed'; readonly url: string; readonly reason: string };

interface PreviewOptions {
  readonly storage: string;
  readonly browser: string | undefined;
  /** Checked settings. */
  readonly settings: WatchSettings;
  readonly signal: AbortSignal;
}

const MOST_CHARACTERS = 6000;
/** No watch can have this name, so none lends its credentials. */
const NO_WATCH = '';

/** Reads a seed as a new watch with these settings would. It opens no file, and stores nothing. */
export async function previewSeed(seed: string, { storage, signal, ...options }: PreviewOptions): Promise<SeedPreview> {
  const { choices } = readTypedSeed(seed);
  const [access, given] = splitAccess(options.settings);
  const settings = resolveSettings(given);
  checkSelectors(settings.rules);
  const executablePath = await findBrowser(options.browser, settingsIn(storage).browser);
  const credentials = new StoredCredentials(storage, access, false, NO_WATCH);
  const browser = { executablePath, headed: false, emulation: settings.emulation };
  const pages = new SinglePages(browser, settings, credentials, signal);
  const opened = await pages.open(choices).finally(() => pages.close());
  if (opened.kind === 'failure') {
    const { reason } = opened;
    const verdict = reason.endsWith(SKIP_REASONS.robots)
      ? 'forbidden'
      : reason.startsWith(NO_WEB_PAGE)
        ? 'file'
        : 'failed';
    return { verdict, url: choices[0].url, reason };
  }
  const { snapshot } = opened;
  const url = addressOf(snapshot.url)?.url ?? snapshot.url;
  // An XML seed is most often a sitemap or a feed, which is read for its URLs and not for its text.
  if (snapshot.file?.format === 'xml') return { verdict: 'file', url, reason: fileReason(snapshot.file.mediaType) };
  const { content } = explain(snapshot, rulesFor(url, settings.rules), (whole) => whole);
  const notice = softErrorOf(content, snapshot);
  const links = new Set(snapshot.links.flatMap((link) => addressOf(link.url)?.url ?? []));
  return {
    verdict: 'readable',
    url,
    title: content.title,
    markdown: markdownOf(content.blocks)
      .slice(0, MOST_CHARACTERS)
      .replace(/[\ud800-\udbff]$/, ''),
    links: [...links].filter((link) => link !== url && hostOf(link) === hostOf(url)).length,
    notice: notice ? SOFT_ERRORS[notice] : null,
  };
}
