import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { findBrowser } from '../browser/find-browser.js';
import { checkDisplay } from '../browser/launch.js';
import { SavedPages } from '../browser/saved-pages.js';
import { screenshotOf } from '../browser/screenshot.js';
import { explain } from '../content/extract.js';
import { pickableIn } from '../content/regions/pickable.js';
import { findRegions } from '../content/regions/regions.js';
import { checkSelectors } from '../content/selectors.js';
import { SOFT_ERRORS, softErrorOf } from '../content/soft-error.js';
import { type Content, markdownOf, textOf } from '../model/block.js';
import { FreshetError } from '../model/errors.js';
import type { Pickable, Region } from '../model/region.js';
import type { Rule } from '../model/rules.js';
import { readSecrets, variablesOf } from '../model/secrets.js';
import type { SettingsInput } from '../model/settings.js';
import type { Snapshot } from '../model/snapshot.js';
import { type Address, addressOf, hostOf, readTypedUrl } from '../model/url.js';
import { trimTemplate } from '../reading/site-template.js';
import { StoredCredentials, splitAccess } from '../settings/credentials.js';
import { rulesFor, settingsIn } from '../settings/page-settings.js';
import { likelyUrls, storedWatches, watchFor } from '../settings/stored-watches.js';
import { coveredBy } from '../site/sign-in-reach.js';
import { Store, type Tables } from '../store/store.js';
import { SinglePages } from './single-pages.js';

export interface InspectOptions {
  /** If the storage exists, its rules and site templates are used. Nothing is written there. */
  readonly storage: string;
  /** Checked settings. */
  readonly settings: SettingsInput;
  /** The watch whose rules and access are used. By default it is the first URL's own. */
  readonly watch?: string | undefined;
  readonly headed: boolean;
  /** Runs the watch's scripted sign-in first, even if that has been refused. Otherwise the stored state is used. */
  readonly signsIn?: boolean;
  /** `bare` is a JPEG without the regions drawn on it, and comes with the boxes that a rule could name. */
  readonly screenshot: 'png' | 'jpeg' | 'bare' | undefined;
  readonly signal: AbortSignal;
}

export interface Inspection {
  readonly url: string;
  readonly title: string;
  readonly text: string;
  readonly markdown: string;
  readonly links: readonly string[];
  readonly regions: readonly Region[];
  /** Set if the page looks like a soft error page. */
  readonly notice: string | null;
  /** Why the page could not be read. */
  readonly error: string | null;
  readonly screenshot?: Buffer | undefined;
  readonly pickable?: readonly Pickable[];
}

type Known = Tables<'hosts' | 'pages' | 'versions' | 'templates'>;

const NOTHING = { title: '', text: '', markdown: '', links: [], regions: [], notice: null } as const;

/** Renders URLs and opens files, in order, and tells what is kept and dropped of each. */
export async function* inspect(typed: readonly string[], options: InspectOptions): AsyncGenerator<Inspection> {
  const { storage, headed, screenshot, signal } = options;
  const targets = typed.map(targetOf);
  const [access, given] = splitAccess(options.settings);
  const [first] = targets.flatMap((target) => (typeof target === 'string' ? [] : target[0].url));
  const watch = options.watch ?? (first === undefined ? undefined : watchFor(storage, first));
  const settings = settingsIn(storage, given, watch);
  const credentials = new StoredCredentials(storage, access, false, watch);
  checkSelectors(settings.rules);
  if (headed) checkDisplay();
  const executablePath = await findBrowser(options.settings.browser ?? undefined, settings.browser);
  const browser = { executablePath, headed, drawsAll: screenshot !== undefined, emulation: settings.emulation };
  const store = Store.exists(storage) ? Store.openForReading(storage) : undefined;
  const files = new SavedPages(browser);
  const pages = new SinglePages(browser, settings, credentials, signal);
  const seeds = likelyUrls(storedWatches(storage).find(({ name }) => name === watch)?.seeds ?? []);
  const isCovered = (url: string): boolean => settings.signIn !== undefined && coveredBy(settings.signIn, seeds)(url);
  try {
    for (const target of targets) {
      const isFile = typeof target === 'string';
      const refusal = !isFile && options.signsIn && isCovered(target[0].url) ? await pages.signIn(target) : undefined;
      const opened = refusal ?? (await (isFile ? files.open(target, settings.timeout, signal) : pages.open(target)));
      if (opened.kind === 'failure') {
        yield { url: isFile ? pathToFileURL(target).href : target[0].url, ...NOTHING, error: opened.reason };
        continue;
      }
      const { snapshot, page } = opened;
      const inspection = inspectionOf(snapshot, settings.rules, store);
      const secrets = readSecrets(variablesOf({ ...settings, rules: rulesFor(inspection.url, settings.rules) }));
      if (!page) yield inspection;
      else if (screenshot === 'bare') {
        const pickable = pickableIn(findRegions(snapshot, rulesFor(inspection.url, settings.rules)));
        yield { ...inspection, pickable, screenshot: await screenshotOf(page, [], 'jpeg', secrets) };
      } else
        yield {
          ...inspection,
          screenshot: screenshot && (await screenshotOf(page, inspection.regions, screenshot, secrets)),
        };
    }
  } finally {
    await Promise.allSettled([files.close(), pages.close()]);
    store?.close();
  }
}

/** A file's absolute path, or the spellings of a URL. */
function targetOf(typed: string): string | [Address, ...Address[]] {
  if (/^https?:/i.test(typed)) return readTypedUrl(typed);
  if (/^file:/i.test(typed)) {
    try {
      return fileURLToPath(typed);
    } catch {
      throw new FreshetError('usage', `"${typed}" is not the URL of a file on this machine.`);
    }
  }
  const looksLikePath = /^[./~\\]|^[a-z]:[\\/]|^([^/]+|[^/.:]+\/.*)\.(x?html?|gz)$/i.test(typed);
  return looksLikePath || existsSync(typed) ? resolve(typed) : readTypedUrl(typed);
}

function inspectionOf(snapshot: Snapshot, rules: readonly Rule[], store: Known | undefined): Inspection {
  const url = addressOf(snapshot.url)?.url ?? snapshot.url;
  const { content, regions } = explain(snapshot, rulesFor(url, rules), (whole) => trim(whole, url, store));
  const notice = softErrorOf(content, snapshot);
  const links = snapshot.links.flatMap(
    (link) => addressOf(link.url)?.url ?? (link.url.startsWith('file:') ? link.url : []),
  );
  return {
    url,
    title: content.title,
    text: textOf(content.blocks),
    markdown: markdownOf(content.blocks),
    links: [...new Set(links)],
    regions,
    notice: notice ? SOFT_ERRORS[notice] : null,
    error: null,
  };
}

function trim(content: Content, url: string, store: Known | undefined): Content {
  const host = store?.hosts.find(hostOf(url));
  if (!store || host === undefined) return content;
  const page = store.pages.find(url);
  return trimTemplate(store, host, content, page && store.versions.latestContent(page.id));
}
