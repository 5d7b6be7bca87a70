// What each way of confirming a change buys: false alarms, missed edits and loads, with all of them and without each.
// The simulation is seeded and needs no browser. Given a folder with pairs/, histories/ and pages/, it judges those
// saved pages instead, which are opened with scripts and network off.
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { findBrowser } from '../../dist/browser/find-browser.js';
import { SavedPages } from '../../dist/browser/saved-pages.js';
import { table } from '../../dist/cli/text/words.js';
import { diffContents } from '../../dist/content/compare/diff.js';
import { calmed, weighReturn } from '../../dist/content/compare/flapping.js';
import { rejudgedKeys } from '../../dist/content/compare/rejudged.js';
import { viewOf } from '../../dist/content/compare/view.js';
import { HOLD, weigh } from '../../dist/content/compare/weigh.js';
import { extract } from '../../dist/content/extract.js';
import { softErrorOf } from '../../dist/content/soft-error.js';
import { NO_RULES } from '../../dist/model/rules.js';
import { NOISES, simulatedPage } from './noisy-pages.js';

const PAGES_OF_EACH_NOISE = 25;
const VISITS = 30;
const SECONDS_PER_LOAD = 0.3;

const ALL = { hold: HOLD, learns: true, ticks: true, damps: true, rejudges: true };
const holding = (hold) => ({ ...ALL, hold: { ...HOLD, ...hold } });
const everyHold = (loads) => holding(Object.fromEntries(Object.keys(HOLD).map((name) => [name, loads])));
const VARIANTS = {
  'all mechanisms': ALL,
  'no hold beside noise': holding({ besideNoise: HOLD.plain }),
  'no hold for suspects': holding({ suspect: HOLD.plain }),
  'no hold for known noise': holding({ knownToMove: HOLD.suspect }),
  'no learned noise': { ...ALL, learns: false },
  'no clock tick': { ...ALL, ticks: false },
  'no flap damping': { ...ALL, damps: false },
  'no rejudged blocks': { ...ALL, rejudges: false },
  'every hold 2': everyHold(2),
  'every hold 5': everyHold(5),
  'one load, no confirmation': { ...ALL, trustsFirstLoad: true },
};

const views = new WeakMap();
const cachedView = (content) => views.get(content) ?? views.set(content, viewOf(content)).get(content);

/** One page's stored state, and its visits as the crawler judges them. */
class Watched {
  noise = { unsteady: [] };
  wasChanged = [];
  #rejudgedFor;
  #leftOut;

  constructor(variant, first) {
    Object.assign(this, { variant, versions: [first] });
  }

  /** `load(number, seconds)` gives `{ content, snapshot? }`. */
  visit(load) {
    const { hold, learns, ticks, damps, trustsFirstLoad } = this.variant;
    const loads = [];
    let weighing;
    for (let seconds = 0; !weighing || weighing.verdict === 'unsure'; seconds += SECONDS_PER_LOAD) {
      if (ticks && weighing?.mayBeClock) seconds++;
      loads.push(load(loads.length, seconds));
      weighing = this.#weigh(loads, hold, learns ? this.noise.unsteady : []);
      if (trustsFirstLoad && weighing.verdict === 'unsure') weighing = { verdict: 'changed', unsteady: [] };
    }
    const { verdict, diff, isReturn, unsteady } = weighing;
    const swing = { streak: this.noise.streak, hasJustSwung: () => this.#hasJustSwung() };
    const { isFlap, streak } = isReturn && damps ? weighReturn(diff, swing) : {};
    const isChanged = verdict === 'changed' && !isFlap;
    this.noise = {
      unsteady: isFlap ? this.noise.unsteady : unsteady,
      streak: verdict === 'same' ? calmed(this.noise.streak) : streak,
    };
    if (isChanged) this.versions.push(loads.at(-1));
    this.wasChanged.push(isChanged);
    return { isChanged, loads: loads.length };
  }

  #weigh(loads, hold, unsteady) {
    const [stored, earlier] = [this.versions.at(-1), this.versions.at(-2)];
    const sourced = ({ content, snapshot }) => ({ view: viewOf(content), snapshot });
    const latest = loads.at(-1);
    if (this.variant.rejudges && stored.snapshot && this.#rejudgedFor !== latest)
      [this.#rejudgedFor, this.#leftOut] = [latest, rejudgedKeys(sourced(stored), sourced(latest), [])];
    const leftOut = this.#leftOut;
    const view = ({ content }) => (leftOut ? viewOf(content, [], leftOut) : cachedView(content));
    const known = { ...NO_RULES, stored: view(stored), earlier: () => earlier && view(earlier), unsteady };
    return weigh(known, loads.map(view), hold);
  }

  #hasJustSwung() {
    const [start, stored] = [this.versions.at(-3), this.versions.at(-1)];
    return start && this.wasChanged.slice(-2).every(Boolean) && diffContents(start.content, stored.content).size === 0;
  }
}

function simulate(variant, noise) {
  const counts = { quiet: 0, alarms: 0, edits: 0, missed: 0, loads: 0 };
  for (let seed = 0; seed < PAGES_OF_EACH_NOISE; seed++) {
    const visits = simulatedPage(noise, seed, VISITS + 1);
    const page = new Watched(variant, visits[0].load(0, 0));
    let stored = visits[0].truth;
    for (const { truth, isEdited, load } of visits.slice(1)) {
      const { isChanged, loads } = page.visit(load);
      counts.loads += loads;
      counts.edits += isEdited;
      counts.missed += isEdited && (!isChanged || truth === stored);
      counts.quiet += !isEdited;
      // A late report of a real edit is no false alarm.
      counts.alarms += isChanged && truth === stored;
      if (isChanged) stored = truth;
    }
  }
  return counts;
}

/** Sequences of loads of one page, with the label of each step. Every third of pages/ is a sequence of one. */
async function savedSequences(folder) {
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
        loads.push({ snapshot, content: extract(snapshot, NO_RULES) });
      }
      sequences.push({ loads, labels: [expect].flat() });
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

/** A page against its restyled self, without and with a new word in its longest block. */
function restylings({ loads: [first] }) {
  const [longest = ''] = first.content.blocks.map(({ text }) => text).sort((a, b) => b.length - a.length);
  const addWord = (text) => (text.trim().length > 20 && longest.includes(text.trim()) ? `${text} Never` : text);
  return Object.entries({ same: (text) => text, changed: addWord }).flatMap(([label, edit]) => {
    const body = restyled(first.snapshot.body, edit);
    if (label === 'changed' && JSON.stringify(body) === JSON.stringify(restyled(first.snapshot.body, String)))
      return [];
    const snapshot = { ...first.snapshot, body };
    return { loads: [first, { snapshot, content: extract(snapshot, NO_RULES) }], labels: [label] };
  });
}

function judgeSaved(variant, sequences) {
  const counts = { quiet: 0, alarms: 0, edits: 0, missed: 0, loads: 0 };
  for (const { loads, labels } of sequences) {
    const page = new Watched(variant, loads[0]);
    for (const [step, label] of labels.entries()) {
      const load = loads[step + 1];
      if (label === 'broken') continue;
      const visit = softErrorOf(load.content, load.snapshot) ? { isChanged: false, loads: 1 } : page.visit(() => load);
      counts.loads += visit.loads;
      counts[label === 'same' ? 'quiet' : 'edits']++;
      counts[label === 'same' ? 'alarms' : 'missed'] += visit.isChanged === (label === 'same');
    }
  }
  return counts;
}

function printTotals(title, results) {
  const rows = results.map(([name, parts]) => {
    const [quiet, alarms, edits, missed, loads] = ['quiet', 'alarms', 'edits', 'missed', 'loads'].map((key) =>
      parts.reduce((sum, counts) => sum + counts[key], 0),
    );
    return [name, `${alarms} of ${quiet}`, `${missed} of ${edits}`, (loads / (quiet + edits)).toFixed(2)];
  });
  console.log(`${table([[title, 'false alarms', 'missed edits', 'loads a visit'], ...rows]).join('\n')}\n`);
}

if (process.argv[2]) {
  const sequences = await savedSequences(resolve(process.env.INIT_CWD ?? '.', process.argv[2]));
  const singles = sequences.filter(({ labels }) => labels.length === 0);
  // A saved page reads the same at every load, so the holds can only change how many loads it takes.
  const variants = ['all mechanisms', 'no flap damping', 'no rejudged blocks', 'every hold 2'];
  for (const [title, some] of Object.entries({ 'saved pages': sequences, restyled: singles.flatMap(restylings) }))
    printTotals(
      title,
      variants.map((name) => [name, [judgeSaved(VARIANTS[name], some)]]),
    );
} else {
  const noises = Object.keys(NOISES);
  // Simulated pages have no markup, so no block is ever rejudged.
  const variants = Object.entries(VARIANTS).filter(([, { rejudges }]) => rejudges);
  const results = variants.map(([name, variant]) => [name, noises.map((noise) => simulate(variant, noise))]);
  printTotals('simulated', results);
  const byNoise = results.map(([name, parts]) => [name, ...parts.map(({ alarms, missed }) => `${alarms}/${missed}`)]);
  console.log(table([['false alarms/missed edits', ...noises], ...byNoise]).join('\n'));
}
