// Visits for replay-worker.js. A recording holds them as JSON by path, and the origin that their URLs name.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { LocalRenderer } from '../../dist/browser/local-renderer.js';
import { SavedPages } from '../../dist/browser/saved-pages.js';
import { NO_SESSION } from '../../dist/model/access.js';
import { NO_RULES } from '../../dist/model/rules.js';
import { resolveSettings } from '../../dist/model/settings.js';
import { Network } from '../../dist/network/network.js';
import { readPage } from '../../dist/reading/tasks.js';
import { decode, encode } from '../../dist/remote/frames.js';
import { toSentPage } from '../../dist/remote/sent-page.js';
import { serveManual } from '../support/apps/manual.js';

const { emulation, timeout } = resolveSettings({}, 1);
const BROWSER = { executablePath: undefined, headed: false, emulation };
const { signal } = new AbortController();

/** The speed benchmark's manual, as Chromium renders it. */
export async function recordManual(pages) {
  const site = await serveManual('plain', { pages });
  const access = { sites: {}, session: NO_SESSION };
  const network = new Network({ access: () => access, keep() {} }, true);
  const renderer = new LocalRenderer(BROWSER, network);
  const visits = {};
  for (let number = 0; number < pages; number++) {
    const request = { url: site.urlOf(number), timeout, freshSince: 0, confirming: false, isGuarded: false };
    visits[`/page/${number}`] = JSON.stringify(await renderer.load(request, { signal, onRequest() {} }));
  }
  await renderer.close();
  await network.close();
  site.close();
  return { origin: site.url, visits };
}

/** A folder of saved pages, opened with scripts and network off. Each also gets links to four of the others. */
export async function recordSavedPages(folder) {
  const origin = 'http://recorded.invalid';
  const files = readdirSync(folder).filter((name) => name.includes('.html'));
  const saved = new SavedPages(BROWSER);
  const visits = {};
  for (const [number, name] of files.sort().entries()) {
    const { snapshot } = await saved.open(join(folder, name), timeout, signal);
    const next = [1, 2, 3, 4].map((step) => ({
      url: `${origin}/page/${(4 * number + step) % files.length}`,
      text: '',
    }));
    const { title, body, links } = snapshot;
    const url = `${origin}/page/${number}`;
    const moved = { url, status: 200, title, body, links: [...links, ...next], directives: [], failedInputs: [] };
    visits[`/page/${number}`] = JSON.stringify({ kind: 'page', via: 'render', snapshot: moved });
  }
  await saved.close();
  return { origin, visits };
}

/** What a worker would answer for each page of a recording on each of these origins, by URL. */
export function readOn(origins, recording) {
  const answers = new Map();
  for (const origin of origins)
    for (const [path, json] of Object.entries(recording.visits)) {
      const result = JSON.parse(json.replaceAll(recording.origin, origin));
      const [page, ...attachments] = toSentPage({ ...result, ...readPage(result.snapshot, NO_RULES) });
      answers.set(origin + path, encode({ ...page, attachments }));
    }
  return answers;
}

/**
 * The copies of a saved page share their links, and its relative links lead to files. Here each site's are web URLs of
 * its own, so that the coordinator has far more to store. They are out of scope, and so never requested.
 */
export function withOwnLinks(answers) {
  const moved = [...answers].map(([page, frame]) => {
    const { origin, port } = new URL(page);
    const own = (url) =>
      url.replace(/^file:\/\//, 'https://relative').replace(/^(https?:\/\/[^/?#:]*)/, `$1.s${port}.invalid`);
    const { snapshot, ...answer } = decode(frame);
    const links = snapshot.links.map(({ url, text }) => ({ url: url.startsWith(origin) ? url : own(url), text }));
    return [page, encode({ ...answer, snapshot: { ...snapshot, links } })];
  });
  return new Map(moved);
}
