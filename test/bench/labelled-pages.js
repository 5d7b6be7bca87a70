// The labelled pages that the content benchmark scores.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { findBrowser } from '../../dist/browser/find-browser.js';
import { SavedPages } from '../../dist/browser/saved-pages.js';

export const labelsIn = (folder) =>
  readFileSync(join(folder, 'labels.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const siteHash = (site) => createHash('sha256').update(site).digest().readUInt32BE(0);

/** A third of the sites is kept out of all tuning. */
export const isHeldOut = ({ site }) => siteHash(site) % 3 === 0;

/** Opens files with scripts and network off. The browser starts with the first one. */
export async function savedPages() {
  const saved = new SavedPages({ executablePath: await findBrowser(), headed: false });
  return {
    async open(path) {
      const opened = await saved.open(path, 60_000, new AbortController().signal);
      if (!opened.snapshot) throw new Error(`${path} did not open: ${JSON.stringify(opened)}`);
      return opened.snapshot;
    },
    close: () => saved.close(),
  };
}

/** Adds its snapshot to each label. With `cache`, a folder, each page is opened only once. */
export async function withSnapshots(labels, folder, cache) {
  const saved = await savedPages();
  if (cache) mkdirSync(cache, { recursive: true });
  const pages = [];
  for (const label of labels) {
    const file = cache && join(cache, `${label.id}.json`);
    const isCached = file && existsSync(file);
    const snapshot = isCached
      ? JSON.parse(readFileSync(file, 'utf8'))
      : await saved.open(join(folder, `${label.id}.html.gz`));
    if (file && !isCached) writeFileSync(file, JSON.stringify(snapshot));
    pages.push({ ...label, snapshot });
  }
  await saved.close();
  return pages;
}

/** npm runs a script in the package's folder, and not in the caller's. */
export const fromCaller = (path) => resolve(process.env.INIT_CWD ?? '.', path);

export function argumentsOf(script) {
  const { values: flags, positionals } = parseArgs({
    allowPositionals: true,
    options: { 'held-out': { type: 'boolean' }, cache: { type: 'string' } },
  });
  if (positionals.length !== 1) {
    console.error(`Usage: npm run ${script} -- FOLDER [--held-out] [--cache FOLDER]`);
    process.exit(2);
  }
  return { folder: fromCaller(positionals[0]), flags };
}
