// Saved pages for confirmation.js. They are opened with scripts and network off, and judged by the functions of a revisit.
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { findBrowser } from '../../dist/browser/find-browser.js';
import { SavedPages } from '../../dist/browser/saved-pages.js';
import { conclude } from '../../dist/content/compare/conclude.js';
import { NO_RULES } from '../../dist/model/rules.js';
import { classify } from '../../dist/reading/classify.js';
import { extractPage, weighLoads } from '../../dist/reading/tasks.js';

const ORIGIN = 'http://saved.invalid';
const NEW_MENU = {
  tag: 'nav',
  children: ['Webinars', 'Careers at our firm'].map((name, n) => ({
    tag: 'a',
    attrs: { href: `${ORIGIN}/new/${n}` },
    children: [name],
  })),
};

/** Gives relative links the addresses that they would have on a server. */
function asServed(snapshot, folder) {
  const json = JSON.stringify(snapshot).replaceAll(pathToFileURL(folder).href, ORIGIN);
  return JSON.parse(json.replaceAll('file:///', `${ORIGIN}/`).replaceAll('file://', 'http://'));
}

function loadOf(snapshot) {
  return { snapshot, ...extractPage({ url: snapshot.url, json: JSON.stringify(snapshot), rules: NO_RULES }) };
}

/** Sequences of loads of one page, with the label of each step. Every third of pages/ is a sequence of one. */
export async function savedSequences(folder) {
  const saved = new SavedPages({ executablePath: await findBrowser(), headed: false });
  const scratch = mkdtempSync(join(tmpdir(), 'freshet-pair-'));
  const sequences = [];
  for (const [set, names] of Object.entries({
    pairs: ['.a', '.b'],
    histories: [...'0123'].map((step) => `.${step}`),
    pages: [''],
  })) {
    const lines = readFileSync(join(folder, set, 'labels.jsonl'), 'utf8');
    for (const [index, { id, expect = [] }] of lines.trim().split('\n').map(JSON.parse).entries()) {
      if (set === 'pages' && index % 3 > 0) continue;
      const loads = [];
      for (const name of names) {
        // All versions of a page need one URL, or their relative links would differ.
        copyFileSync(join(folder, set, `${id}${name}.html.gz`), join(scratch, 'page.html.gz'));
        const { snapshot } = await saved.open(join(scratch, 'page.html.gz'), 60_000, new AbortController().signal);
        loads.push(loadOf(asServed(snapshot, scratch)));
      }
      sequences.push({ set, id, loads, labels: [expect].flat() });
    }
  }
  await saved.close();
  rmSync(scratch, { recursive: true });
  return sequences;
}

/** The same page with meaningless class names and no ids, as after a move to generated styles. */
function restyled(node, edit) {
  if (typeof node === 'string') return edit(node);
  const { id: _, ...attrs } = node.attrs ?? {};
  return { ...node, attrs: { ...attrs, class: 'x1' }, children: node.children?.map((child) => restyled(child, edit)) };
}

/** A page against its restyled self with a new menu, without and with a new word in its longest block. */
export function restylings({ loads: [first] }) {
  const [longest = ''] = first.content.blocks.map(({ text }) => text).sort((a, b) => b.length - a.length);
  const addWord = (text) => (text.trim().length > 20 && longest.includes(text.trim()) ? `${text} Never` : text);
  return Object.entries({ same: (text) => text, changed: addWord }).flatMap(([label, edit]) => {
    const body = restyled(first.snapshot.body, edit);
    if (label === 'changed' && JSON.stringify(body) === JSON.stringify(restyled(first.snapshot.body, String)))
      return [];
    const children = [NEW_MENU, ...body.children];
    return { loads: [first, loadOf({ ...first.snapshot, body: { ...body, children } })], labels: [label] };
  });
}

/** The outcome of each revisit. Without `seesMarkup`, only the blocks are compared. */
export function outcomesOf([first, ...later], seesMarkup) {
  let [stored, earlier, noise] = [first, undefined, { unsteady: [] }];
  return later.map((load) => {
    const page = { content: stored.content, snapshot: () => stored.snapshot, failuresFor: () => ({ visits: 0 }) };
    if (classify(load.snapshot, load, {}, { isSeed: true, stored: () => page }).kind !== 'content') return 'broken';
    const snapshots = seesMarkup ? [stored.packedSnapshot, load.packedSnapshot] : undefined;
    const input = { rules: NO_RULES, stored: stored.content, earlier, noise, snapshots };
    let weighing = { verdict: 'unsure' };
    for (const loads = [load.content]; weighing.verdict === 'unsure'; loads.push(load.content))
      weighing = weighLoads({ ...input, loads });
    if (weighing.verdict === 'emptied') return 'broken';
    const conclusion = conclude(weighing, noise, 0);
    noise = conclusion.noise;
    if (conclusion.diff) [earlier, stored] = [stored.content, load];
    else if (conclusion.isExact) stored = { ...load, content: stored.content };
    return conclusion.diff ? 'changed' : 'same';
  });
}
