import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readDiff, readStatus, readVersion } from '../../src/queries/queries.js';
import { addRule, readRules, removeRule } from '../../src/settings/rules.js';
import { crawlerOf } from '../support/crawler.js';
import { page, serve } from '../support/serve.js';

const PLACES = ['intro', 'poll', 'orders', 'footer'];
const RULES = [
  { ignore: '.intro' },
  { ignore: '.poll' },
  { ignore: 'main' },
  { content: 'footer' },
  { content: ['main', 'footer'] },
  { ignoreText: 'Orders shipped: *' },
  { minChange: 3 },
];
// HISTORY_PAGES=100 tries many more sequences.
const PAGES = Number(process.env.HISTORY_PAGES ?? 6);
const ROUNDS = 7;

const htmlOf = ({ intro, poll, orders, footer }, token) => `<!doctype html><title>Shop</title>
  <main><h1>The shop</h1><p class="intro">Our kettles are made by hand in a workshop by the river, batch ${intro}.</p>
  <p class="poll">The poll stands at ${poll}.</p><p>Orders shipped: ${orders}</p>${token}</main>
  <footer><p>The small print has clause ${footer}.</p></footer>`;

function isShown(place, rules) {
  const content = [rules.findLast((rule) => rule.content)?.content ?? 'main'].flat();
  const ignored = rules.map((rule) => rule.ignore);
  if (place === 'footer') return content.includes('footer');
  return content.includes('main') && !ignored.includes('main') && !ignored.includes(`.${place}`);
}

const isCompared = (place, rules) =>
  isShown(place, rules) && !rules.some((rule) => rule.minChange || (place === 'orders' && rule.ignoreText));

test('no sequence of edits, rules and refreshes raises a false change, misses an edit or rewrites the past', async () => {
  const step = fc.record({
    edit: fc.option(fc.constantFrom(...PLACES), { freq: 2 }),
    toggled: fc.subarray(RULES, { maxLength: 2 }),
  });
  const sequences = fc.sample(fc.array(step, { minLength: ROUNDS, maxLength: ROUNDS }), PAGES);
  let figure = 1000;
  const pages = sequences.map((steps, index) => ({
    path: `/${index}`,
    steps,
    state: Object.fromEntries(PLACES.map((place) => [place, `n${figure++}`])),
    // A token makes each load differ, so that no visit to the page is an exact match.
    token: () => (index % 3 === 0 ? `<p>Request ${figure++}</p>` : ''),
    past: new Map(),
  }));
  const site = await serve(Object.fromEntries(pages.map((one) => [one.path, () => htmlOf(one.state, one.token())])));
  const { storage, ...crawler } = crawlerOf(site);
  const rulesOf = ({ path }) => readRules(storage).filter(({ match }) => match === path);
  const expectSamePast = (one) => {
    const url = site.url + one.path;
    const latest = readVersion(storage, url).version;
    for (let to = 1; to <= latest; to++) {
      const diffs = Array.from({ length: to - 1 }, (_, from) => readDiff(storage, url, { from: from + 1, to }));
      const facts = [readVersion(storage, url, to).markdown, diffs];
      expect(facts, JSON.stringify(one.steps)).toEqual(one.past.get(to) ?? facts);
      one.past.set(to, facts);
    }
  };
  await crawler.crawl({ seeds: pages.map(({ path }) => path) });

  for (let round = 0; round < ROUNDS; round++) {
    for (const one of pages) {
      const { edit, toggled } = one.steps[round];
      expectSamePast(one);
      for (const overrides of toggled) {
        const rule = { match: one.path, ...overrides };
        const before = readRules(storage).length;
        const number = addRule(storage, rule);
        if (readRules(storage).length === before) removeRule(storage, number);
      }
      const { text } = readVersion(storage, site.url + one.path);
      expect([/batch/.test(text), /poll/.test(text), /Orders/.test(text), /clause/.test(text)]).toEqual(
        PLACES.map((place) => isShown(place, rulesOf(one))),
      );
      if (edit) one.state[edit] = `n${figure++}`;
    }
    const { visits } = await crawler.refresh();
    for (const one of pages) {
      const { edit } = one.steps[round];
      const { outcome, diff } = visits.find(({ path }) => path === one.path);
      const story = `round ${round} of ${one.path}: ${JSON.stringify(one.steps)} ${JSON.stringify(diff)}`;
      if (!edit || !isShown(edit, rulesOf(one))) expect(outcome, story).toBe('same');
      else if (isCompared(edit, rulesOf(one))) {
        expect(diff, story).toMatchObject({ wordsAdded: 1, wordsRemoved: 1 });
        expect(JSON.stringify(diff), story).toContain(one.state[edit]);
      }
    }
  }
  for (const one of pages) expectSamePast(one);
  expect(Math.max(...pages.map(({ past }) => past.size))).toBeGreaterThan(1);
}, 600_000);

test('a rule says when it has lost its place, and waiting for more of a page is no change', async () => {
  const state = { banner: '', name: 'poll', label: 'Visitors', late: 'soon' };
  const later = () =>
    `<script>setTimeout(() => document.querySelector('main').insertAdjacentHTML('beforeend', '<p id="late">It ships ${state.late}.</p>'), 6000)</script>`;
  const site = await serve({
    '/renamed': () => page('Renamed', `<p>The water is calm.</p><p class="${state.name}">Yes leads</p>`),
    '/slipped': () => page('Slipped', `${state.banner}<div>$40</div><div>12 likes</div>`),
    '/reworded': () => page('Reworded', `<p>The water is calm.</p><p>${state.label}: 7</p>`),
    '/late': () => page('Late', `<p>The water is calm.</p>${later()}`),
  });
  const { storage, ...crawler } = crawlerOf(site);
  addRule(storage, { match: '/renamed', ignore: '.poll' });
  addRule(storage, { match: '/slipped', ignore: 'main > div:nth-of-type(2)' });
  addRule(storage, { match: '/reworded', ignoreText: 'Visitors: *' });
  const lost = () => readStatus(storage).lostRules.toSorted((a, b) => a.number - b.number);
  await crawler.crawl({ seeds: ['/renamed', '/slipped', '/reworded', '/late'] });
  expect([lost(), crawler.pages()['/late'].text]).toEqual([[], expect.not.stringContaining('ships')]);

  Object.assign(state, { banner: '<div>Free delivery this week</div>', name: 'vote', label: 'Guests' });
  addRule(storage, { match: '/late', waitFor: '#late' });
  expect((await crawler.refresh()).outcomes['/late']).toBe('same');
  expect(crawler.pages()['/late']).toMatchObject({ version: 1, text: expect.stringContaining('It ships soon.') });
  expect(lost()).toMatchObject([
    { number: 1, value: '.poll', pages: 1, example: `${site.url}/renamed`, held: 'Yes leads', holds: null },
    { number: 2, held: '12 likes', holds: '$40' },
    { number: 3, field: 'ignoreText', held: 'Visitors: 7', holds: null },
  ]);

  Object.assign(state, { name: 'poll' });
  removeRule(storage, 4);
  removeRule(storage, 3);
  expect((await crawler.refresh()).outcomes).toMatchObject({ '/late': 'same', '/renamed': 'same' });
  expect(lost().map(({ number }) => number)).toEqual([2]);
});
