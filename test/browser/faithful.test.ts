import { expect, test } from 'vitest';
import { readDiff } from '../../src/queries/queries.js';
import { crawlerOf } from '../support/crawler.js';
import { page, serve } from '../support/serve.js';
import { COPIES, lateApp, PANELS, STATES, STYLE } from './faithful-pages.js';

const INTRO = '<p>This page tells all that there is to know about boats, and about the oars that move them.</p>';
const mapValues = (object, map) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value)]));

/** One page with a section for each case. */
const pageOf = (title, cases) => {
  const sections = Object.entries(cases).map(([name, [html]]) => `<section><h2>Case ${name}</h2>${html}</section>`);
  return page(title, INTRO + sections.join(''), { head: STYLE });
};
const sectionsOf = ({ markdown }) =>
  Object.fromEntries(
    markdown
      .split(/(?:^|\n\n)## Case /)
      .slice(1)
      .map((section) => section.split(/\n\n(.*)/s, 2)),
  );
const expected = (cases) => mapValues(cases, ([, markdown]) => markdown);

const panels = (open, days) =>
  mapValues(PANELS, ([html, markdown]) => [html(open), markdown].map((text) => text.replace('@@', days)));
const states = (on) => mapValues(STATES, (state) => state(on));

test('what a reader can get at is stored, and an edit to any of it is a change, while opening a panel is none', async () => {
  const site = await serve({
    '/copies': pageOf('Copies', COPIES),
    '/edited': pageOf('Edited', panels(0, 14)),
    '/opened': pageOf('Opened', panels(0, 14)),
    '/states': pageOf('States', states(false)),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: Object.keys(site.routes), scope: 'page' });
  expect(sectionsOf(crawler.pages()['/copies'])).toEqual(expected(COPIES));
  expect(sectionsOf(crawler.pages()['/edited'])).toEqual(expected(panels(0, 14)));
  expect(sectionsOf(crawler.pages()['/states'])).toEqual(expected(states(false)));

  Object.assign(site.routes, {
    '/edited': pageOf('Edited', panels(0, 30)),
    '/opened': pageOf('Opened', panels(1, 14)),
    '/states': pageOf('States', states(true)),
  });
  expect((await crawler.refresh()).outcomes).toMatchObject({
    '/edited': 'changed',
    '/opened': 'same',
    '/states': 'changed',
  });
  expect(sectionsOf(crawler.pages()['/states'])).toEqual(expected(states(true)));
  const reported = (path) => readDiff(crawler.storage, site.url + path, {}).hunks.map(({ section }) => section);
  expect(reported('/edited')).toHaveLength(Object.keys(PANELS).length);
  expect(reported('/states')).toEqual(Object.keys(STATES).map((name) => `Case ${name}`));
});

test('panels that an app draws only on a click are opened, without a write or an action', async () => {
  const site = await serve({ '/': page('Late', INTRO + lateApp(3)) });
  const crawler = crawlerOf(site, { tabs: 1 });
  await crawler.crawl();
  expect(crawler.pages()['/'].text.split('\n').slice(2)).toEqual([
    ...['Sail', 'Wait for wind.', 'Row', 'Pull for 3 days.'],
    ...['Why?', 'Answer 0 is short.', 'When?', 'Answer 1 is short.', 'Cancel at any time?', 'Answer 2 is short.'],
    'Delete account',
  ]);
  expect([site.hits('/opened'), site.hits('/account')]).toEqual([0, 0]);
});
