import { describe, expect, test } from 'vitest';
import { diffContents } from '../../src/content/compare/diff.js';
import { itemsIn } from '../../src/content/items/find.js';
import { contentIn, diffIn } from '../support/markup.js';

const each = (members, write) => members.map(write).join('');
const slug = (name) => `/jobs/${name.toLowerCase().replaceAll(' ', '-')}`;
const link = (name) => `<a href="${slug(name)}">${name}</a>`;
const titles = (items) => items.map(({ title }) => title);
const named = ({ items }) => ({
  added: titles(items?.added ?? []),
  removed: titles(items?.removed ?? []),
  changed: titles(items?.changed.map(({ after }) => after) ?? []),
});
const NOTHING = { added: [], removed: [], changed: [] };

const card = ({ name, place }) => `<div class="job"><h3>${link(name)}</h3><p>${place}</p><p>Full time</p></div>`;
const pairsOf = (jobs) => jobs.flatMap((_, at) => (at % 2 ? [] : [jobs.slice(at, at + 2)]));
const LAYOUTS = {
  'a list of links': (jobs) =>
    `<ul>${each(jobs, ({ name, place }) => `<li>${link(name)} <span>${place}</span></li>`)}</ul>`,
  'a plain list': (jobs) => `<ul>${each(jobs, ({ name, place }) => `<li>${name} – ${place}</li>`)}</ul>`,
  'a numbered list': (jobs) => `<ol>${each(jobs, ({ name, place }) => `<li>${link(name)}, ${place}</li>`)}</ol>`,
  cards: (jobs) => `<div>${each(jobs, card)}</div>`,
  'cards in rows': (jobs) => each(pairsOf(jobs), (row) => `<div class="row">${each(row, card)}</div>`),
  'cards that are links': (jobs) =>
    each(jobs, ({ name, place }) => `<a href="${slug(name)}"><div>${name}</div><div>${place}</div></a>`),
  'cards with a badge, tags and a button': (jobs) =>
    each(
      jobs,
      ({ name, place }) =>
        `<article>${name.startsWith('D') ? '<div>Featured</div>' : ''}<div><b>${name}</b></div><ul><li>${place}</li><li>Full time</li></ul><a href="${slug(name)}">Apply</a></article>`,
    ),
  'cards in two halves': (jobs) =>
    each(
      jobs,
      ({ name, place }) =>
        `<div class="job"><div><h3>${name}</h3><p>${place}</p></div><div><p>Full time</p><p><a href="${slug(name)}">Apply</a></p></div></div>`,
    ),
  'cards with terms, and links to tags': (jobs) =>
    each(
      jobs,
      ({ name, place }) =>
        `<div class="job"><h3>${name}</h3><dl><dt>Place<dd>${place}<dt>Hours<dd>40</dl><ul><li><a href="/t/1">Permanent</a><li><a href="/t/2">On site</a></ul><p><a href="${slug(name)}">Apply</a></p></div>`,
    ),
  'a table of boxes': (jobs) =>
    each(
      jobs,
      ({ name, place }) =>
        `<div class="row"><div class="cell">${link(name)}</div><div class="cell">${place}</div><div class="cell">€500</div></div>`,
    ),
  'dated lines': (jobs) => each(jobs, ({ name, place }) => `<p>2026-03-01 ${link(name)} (${place})</p>`),
  'headings without boxes': (jobs) =>
    each(jobs, ({ name, place }) => `<h2>${link(name)}</h2><p>Based in ${place}.</p>`),
  'a table': (jobs) =>
    `<table><tr><th>#<th>Posted<th>Role<th>Place<th></tr>${each(jobs, ({ name, place }, at) => `<tr><td>${at + 1}<td>2026-03-01<td>${name}<td>${place}<td><a href="${slug(name)}">Apply</a>`)}</table>`,
  'a table with two rows for each': (jobs) =>
    `<table>${each(jobs, ({ name, place }, at) => `<tr><td>${at + 1}.<td>${link(name)}<tr><td><td>in ${place}`)}</table>`,
  'terms and descriptions': (jobs) => `<dl>${each(jobs, ({ name, place }) => `<dt>${link(name)}<dd>${place}`)}</dl>`,
  departments: (jobs) =>
    each(
      [jobs.filter(({ name }) => name < 'E'), jobs.filter(({ name }) => name >= 'E')],
      (some, at) => `<section><h2>Team ${'AB'[at]}</h2>${each(some, card)}</section>`,
    ),
};
const job = (name, place = 'Berlin') => ({ name, place });
const JOBS = [job('Accountant'), job('Data analyst'), job('Office manager', 'Lisbon'), job('Recruiter', 'Oslo')];
const [first, second, third, fourth] = JOBS;

describe.each(Object.entries(LAYOUTS))('%s', (layout, write) => {
  const between = (before, after) => diffIn(`<h1>Jobs</h1>${write(before)}`, `<h1>Jobs</h1>${write(after)}`);

  test('the items that came, went and changed are named, each whole', () => {
    const diff = between(JOBS, [job('Data engineer'), first, job('Office manager', 'Porto'), fourth]);
    expect(named(diff)).toEqual({ added: ['Data engineer'], removed: ['Data analyst'], changed: ['Office manager'] });
    const url = layout === 'a plain list' ? null : 'https://shop.test/jobs/data-engineer';
    expect(diff.items.added[0]).toEqual({ title: 'Data engineer', url, text: expect.stringContaining('Berlin') });
    expect(diff.items.added[0].text).not.toContain('Accountant');
  });

  test('another order changes no item', () => {
    expect(between(JOBS, [fourth, second, first, third]).items).toBeNull();
  });

  test('a list may grow from one item, and shrink to one', () => {
    expect(named(between([first], [first, second]))).toEqual({ ...NOTHING, added: ['Data analyst'] });
    expect(named(between([first, second], [second]))).toEqual({ ...NOTHING, removed: ['Accountant'] });
  });
});

const board = (jobs) => `<h1>Jobs</h1>${LAYOUTS.cards(jobs)}`;

test.each(['cards', 'cards in rows', 'a table'])(
  'in %s, an item that a new one pushed off the end is not removed',
  (layout) => {
    const { items, headline } = diffIn(LAYOUTS[layout](JOBS), LAYOUTS[layout]([job('Designer'), first, second, third]));
    expect([titles(items.added), items.removed, titles(items.displaced)]).toEqual([['Designer'], [], ['Recruiter']]);
    expect(headline).toBe('1 new: Designer');
  },
);

test('a last item is removed if the list got shorter, or if another took its place', () => {
  expect(named(diffIn(board(JOBS), board([first, second, third]))).removed).toEqual(['Recruiter']);
  expect(named(diffIn(board(JOBS), board([first, second, third, job('Designer')]))).removed).toEqual(['Recruiter']);
});

test('cards that move from one row of a grid to another are no change', () => {
  const grid = LAYOUTS['cards in rows'];
  expect(diffIn(grid(JOBS), grid([fourth, second, first, third])).size).toBe(0);
});

test('the first item of an empty list is new', () => {
  expect(diffIn('<h1>Jobs</h1><p>No openings.</p>', board([first])).headline).toBe('1 new: Accountant');
});

test("a lone card without a linked title is known by its list's name", () => {
  const lone = '<div class="jobs"><div class="job"><h3>Cook</h3><p>Oslo</p></div></div>';
  expect(diffIn('<p>No openings.</p>', lone).headline).toBe('1 new: Cook');
});

test('a release may be headed by a bold line', () => {
  const log = (...numbers) => each(numbers, (n) => `<p><b>v1.${n}</b></p><ul><li>Fix number ${n}<li>Typos</ul>`);
  expect(diffIn(log(2, 1), log(3, 2, 1)).headline).toBe('1 new: v1.3');
});

test('an item is followed by its link through a new title, and by its title through a new link', () => {
  const entry = (name, href) => `<ul><li>${link('Cook')}<li><a href="${href}">${name}</a> Berlin</ul>`;
  expect(named(diffIn(entry('Baker', '/7'), entry('Pastry chef', '/7')))).toEqual({
    ...NOTHING,
    changed: ['Pastry chef'],
  });
  expect(named(diffIn(entry('Baker', '/7'), entry('Baker', '/8')))).toEqual({ ...NOTHING, changed: ['Baker'] });
});

test('one title in another place, under another link, is another item', () => {
  const entry = (id, place) => `<ul><li><a href="/${id}">Engineer</a> ${place}<li>${link('Cook')}</ul>`;
  expect(named(diffIn(entry(1, 'Berlin'), entry(2, 'Paris')))).toMatchObject({
    added: ['Engineer'],
    removed: ['Engineer'],
  });
});

test('without links, a corrected title is a change and another number is another item', () => {
  const list = (...names) => `<ul>${each(names, (name) => `<li>${name}</li>`)}</ul>`;
  expect(named(diffIn(list('Model 2', 'Coper kettle, large'), list('Model 3', 'Copper kettle, large')))).toEqual({
    added: ['Model 3'],
    removed: ['Model 2'],
    changed: ['Copper kettle, large'],
  });
});

test('a time that only ticks changes no item', () => {
  const posted = (jobs, days) =>
    each(jobs, ({ name }) => `<div class="job"><h3>${link(name)}</h3><p>${days} days ago</p></div>`);
  expect(named(diffIn(posted(JOBS, 2), posted([job('Cook'), ...JOBS], 3)))).toEqual({ ...NOTHING, added: ['Cook'] });
});

describe.each([
  ['1.3.0 – 2026-03-01', '1.2.0 – 2026-02-01', '1.1.0 – 2026-01-05'],
  ['v3', 'v2', 'v1'],
  ['3. März 2026', '12. Februar 2026', '5. Januar 2026'],
  ['2026年3月3日', '2026年2月12日', '2026年1月5日'],
  ['March 2026', 'February 2026', 'January 2026'],
])('a changelog headed %s', (...headings) => {
  const notes = (heading, more = '') =>
    `<h2>${heading}</h2><h3>Fixed</h3><ul><li>A crash since ${heading} (<a href="/pull/1">#1</a>)<li>Typos${more}</ul>`;
  test.each([String, (section) => `<section>${section}</section>`])(
    'has its releases as items, and not their bullets',
    (wrap) => {
      const log = (...sections) => `<h1>Changelog</h1>${each(sections, (section) => wrap(section))}`;
      const [newest, middle, oldest] = headings;
      const diff = diffIn(
        log(notes(middle), notes(oldest)),
        log(notes(newest), notes(middle), notes(oldest, '<li>A leak')),
      );
      expect(named(diff)).toEqual({ added: [newest], removed: [], changed: [oldest] });
      expect(diff.items.added[0].text).toBe(`${newest}\nFixed\nA crash since ${newest} (#1)\nTypos`);
    },
  );
});

test('rows of figures are known by their dates', () => {
  const log = (...days) =>
    `<table><tr><th>Day<th>State<th>Level${each(days, (day) => `<tr><td>2026-03-0${day}<td>Normal<td>4${day}`)}</table>`;
  expect(diffIn(log(3, 2, 1), log(4, 3, 2)).headline).toBe('1 new: 2026-03-04');
});

test('prose under numbered headings has no items', () => {
  const text = each([1, 2, 3], (n) => `<h2>2.${n} Setting up</h2><p>Do this first.</p><p>Then do that.</p>`);
  expect(itemsIn(contentIn(text))).toEqual([]);
});

test('content that the first release stored, which has no runs, still gives its cards', () => {
  const released = (jobs) => ({ ...contentIn(board(jobs)), runs: undefined, data: undefined });
  expect(diffContents(released([first, second]), contentIn(board([first, second, third]))).headline).toBe(
    '1 new: Office manager',
  );
});

test.each([
  [board([first]), board([job('Data engineer'), job('Designer'), first]), '2 new: Data engineer, Designer'],
  [board([first]), board([...JOBS, job('Cook')]), '4 new: Data analyst, Office manager, Recruiter and 1 more'],
  [board(JOBS), board([job('Accountant', 'Bonn'), second, third, fourth]), 'Accountant: “Berlin” → “Bonn”'],
  [
    '<h1>Terms</h1><p>Return it within 30 days.</p>',
    '<h1>Terms</h1><p>Return it within 14 days.</p>',
    'Terms: “it within 30 days” → “it within 14 days”',
  ],
  ['<h1>Terms</h1><p>Be kind.</p>', '<h1>Terms</h1><p>Be kind.</p><p>No dogs.</p>', 'Terms: added “No dogs.”'],
  [
    '<p>See <a href="/a">this</a> page.</p>',
    '<p>See <a href="/b">this</a> page.</p>',
    'Shop: a link or an image changed',
  ],
])('headline %#', (before, after, headline) => {
  expect(diffIn(before, after).headline).toBe(headline);
});

test.for(['?q=a\\b', '?q=(a`b)'])("an item's link with %s is reported as the page has it", (query) => {
  const list = (names) =>
    `<ul>${each(names, (name) => `<li><a href="https://a.test/${name}${query}">The ${name} post</a></li>`)}</ul>`;
  const { items } = diffIn(list(['first', 'second', 'third']), list(['first', 'second', 'third', 'fourth']));
  expect(items.added).toMatchObject([{ url: `https://a.test/fourth${query}` }]);
});
