import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { readWhy } from '../../src/queries/queries.js';
import { crawlerOf } from '../support/crawler.js';
import { LAYOUTS } from '../support/layouts.js';
import { serve } from '../support/serve.js';

const REVISITS = 3;
const pick = (round, ...choices) => choices[round % choices.length];
const turned = (items, round) => items.map((_, index) => items[(index + round) % items.length]);
const others = (round) =>
  pick(round, ['Maps', 'Tides'], ['Tides', 'Knots', 'Gifts for rowers'], ['Fish', 'Birds'], ['Mills', 'Maps']);
const offer = (round) => pick(round, 'Cheap flights south', 'The best coffee', 'A new sofa today', 'Learn to sail');
const CARDS = ['Oar $5', 'Rope $9', 'Sail $80', 'Keel $300'].map((card) => card.split(' '));

/** Each gives a page's parts in some round, and differs in every round. */
const NO_CHANGES = {
  surroundings: (round) => ({
    menu: others(round),
    foot: others(round + 1),
    side: others(round + 2),
    related: others(round + 3),
  }),
  ads: (round) => ({
    body: `<div><small>Advertisement</small><p><a href="https://shop.test/${round}">${offer(round)}</a></p></div>
      <p>Moor only at the posts. <a rel="sponsored" href="https://shop.test/s${round}">${offer(round + 1)}</a></p>`,
  }),
  'times and counts': (round) => ({
    body: `<p>Posted ${round + 2} minutes ago · 1,20${round} views</p><p>发布于${round + 3}小时前，阅读 ${980 + round}</p>`,
  }),
  'times in other languages': (round) => ({
    body: `<p>Publicado ${pick(round, 'há 2 horas', 'há 5 horas', 'ontem', 'há 1 minuto')}</p>
      <p>Обновлено ${pick(round, '5 часов назад', '1 день назад', '2 дня назад', '21 день назад')}</p>`,
  }),
  'addresses of one image': (round) => ({
    body: `<p>The weir <img alt="Weir" src="/weir.jpg?sv=2024-05-04&se=2027-01-0${round + 1}T10:00Z&sig=c2ln${round}"></p>
      <p><img alt="" src="/wave.${pick(round, 'png', 'webp')}"></p>`,
  }),
  token: () => ({ body: `<p>Your request is ${randomUUID()}, should you ask.</p>` }),
  parameters: (round) => ({
    body: `<p>See <a href="/to/map?utm_source=s${round}&fbclid=${round}">the map</a>. <img alt="Weir" src="/weir.png?v=${round}"></p>`,
  }),
  markup: (round) => {
    const tag = pick(round, 'p', 'div', 'section', 'blockquote');
    return {
      body: `<${tag} class="c${round}">Pay <${pick(round, 'b', 'span')}>the keeper</${pick(round, 'b', 'span')}> in cash.</${tag}>`,
    };
  },
  'hidden text': (round) => ({ body: `<p hidden>Build ${round}</p><p style="display:none">${offer(round)}</p>` }),
  order: (round) => ({
    body: `<div>${turned(CARDS, round)
      .map(([name, price]) => `<div><h3><a href="/to/${name}">${name}</a></h3><p>${price}</p></div>`)
      .join('')}</div>`,
  }),
};

const either = (before, after) => (round) => ({ body: round < 2 ? before : after });
const around = (template, before, after) => either(template.replace('@', before), template.replace('@', after));
const rows = (count) =>
  Array.from({ length: count }, (_, n) => `<li><a href="/to/${n}">Notice to boaters ${n}</a></li>`).join('');

/** Each is edited once, before the second revisit. */
const CHANGES = {
  price: around('<div>@</div>', '$19', '$91'),
  word: around('<p>Dogs are @ on board.</p>', 'welcome', 'forbidden'),
  character: around('<p>船闸在冬季@放，请提前联系管理员。</p>', '开', '停'),
  deadline: around('<p>Apply by @ March 2027.</p>', '1', '15'),
  quota: around('<ul><li>@ pageviews<li>Two seats</ul>', '100,000', '10,000'),
  term: around('<p>Orders placed more than @ days ago cannot be returned.</p>', '30', '14'),
  stock: around('<button>@</button>', 'In stock', 'Sold out'),
  cell: around('<table><tr><th>Lock<th>Depth<tr><td>Upper<td>@<tr><td>Lower<td>2 m</table>', '3 m', '4 m'),
  indentation: around('<pre>if open:\n  row()\n@rest()</pre>', '', '  '),
  target: around('<p>Read <a href="/to/@">the rules</a>.</p>', 'rules-1', 'rules-2'),
  steps: either('<ol><li>Untie<li>Push off<li>Row</ol>', '<ol><li>Push off<li>Untie<li>Row</ol>'),
  row: (round) => ({ text: '', body: `<ul>${rows(round < 2 ? 5 : 6)}</ul>` }),
  warning: either('', '<aside><b>Warning</b> The weir is open.</aside>'),
  'edit beside a time': (round) => ({
    body: `<p>The lock is ${round < 2 ? 'open' : 'shut'}, updated ${round + 2} minutes ago</p>`,
  }),
};

/** Crawls one page for each case, and gives each case's outcomes over the revisits. */
async function outcomesOf(cases, layout) {
  let round = 0;
  const names = Object.keys(cases);
  const site = await serve(
    Object.fromEntries(
      names.map((name, n) => [`/${n}`, () => layout({ title: `The river, part ${n}`, ...cases[name](round) })]),
    ),
  );
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: names.map((_, n) => `/${n}`), maxDepth: 0 });
  const outcomes = Object.fromEntries(names.map((name) => [name, []]));
  while (round++ < REVISITS)
    for (const { path, outcome } of (await crawler.refresh()).visits) outcomes[names[path.slice(1)]].push(outcome);
  return outcomes;
}

const all = (cases, outcomes) => Object.fromEntries(Object.keys(cases).map((name) => [name, outcomes]));

test.each(Object.keys(LAYOUTS))('what is no change is never reported, on a page of %s', async (layout) => {
  expect(await outcomesOf(NO_CHANGES, LAYOUTS[layout])).toEqual(all(NO_CHANGES, ['same', 'same', 'same']));
});

test.each(Object.keys(LAYOUTS))('each change is reported once, on a page of %s', async (layout) => {
  const rate = (round) => ({ body: `<p>One euro buys 1.0${round} dollars.</p>` });
  expect(await outcomesOf({ ...CHANGES, rate }, LAYOUTS[layout])).toEqual({
    ...all(CHANGES, ['same', 'changed', 'same']),
    rate: ['changed', 'changed', 'changed'],
  });
});

test('an error, block or sign-in page is no version, whatever its status', async () => {
  const content = LAYOUTS.divs({});
  const notice = (title, body) => LAYOUTS.divs({ title, text: '', body });
  const notices = {
    '/200': notice('Sorry', '<p>Please try again later.</p>'),
    '/503': { status: 503, headers: { 'retry-after': '0' }, body: notice('Sorry', '<p>Please try again later.</p>') },
    '/block': notice('Access denied', '<p>Verify you are human.</p>'),
    '/sign-in': notice('Sign in', '<form><input name="user"><input type="password"></form>'),
  };
  const paths = Object.keys(notices);
  const contents = Object.fromEntries(paths.map((path) => [path, content.replace('dusk.', `dusk, at ${path}.`)]));
  const site = await serve({ ...contents });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: paths, maxDepth: 0 });
  Object.assign(site.routes, notices);
  expect(Object.values((await crawler.refresh()).outcomes)).toEqual(paths.map(() => 'error'));
  Object.assign(site.routes, contents);
  expect(Object.values((await crawler.refresh()).outcomes)).toEqual(paths.map(() => 'same'));
  expect(crawler.changes()).toEqual([]);
});

test('a short page is a notice only if its place bears that out, and a guess does not hold for ever', async () => {
  const framed = (title, body) => LAYOUTS.landmarks({ title, text: '', body });
  const bare = (head) => `<meta charset="utf-8"><title>Jono</title>${head}<h1>Olet jonossa</h1><p>Odota hetki.</p>`;
  const later = {
    '/sold-out': framed('Kettle', '<p>Sold out. Sign in or leave your email</p><input type="email">'),
    '/rewritten': framed('Moved to the lake', '<p>We no longer row here.</p>'),
    '/article': framed(
      'On CAPTCHAs',
      '<p>Many sites now ask you to verify that you are human before you may read them.</p>',
    ),
    '/line': '<title>Wait</title><h1>You are now in line</h1>',
    '/timer': bare('<meta http-equiv="refresh" content="60">'),
    '/bare': bare(''),
  };
  const site = await serve({
    ...Object.fromEntries(
      Object.keys(later).map((path) => [path, LAYOUTS.landmarks({ title: `The river at ${path}` })]),
    ),
    '/sold-out': framed(
      'Kettle',
      '<p>$20</p><p>A steel kettle that holds two litres, and boils them in four minutes.</p>',
    ),
    '/article': framed('On CAPTCHAs', '<p>A CAPTCHA is a test that asks you to prove you are human.</p>'),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: Object.keys(later), maxDepth: 0 });
  Object.assign(site.routes, later);
  const rounds = [];
  while (rounds.length < 4) rounds.push((await crawler.refresh()).outcomes);
  const reported = ['changed', 'same', 'same', 'same'];
  expect(Object.fromEntries(Object.keys(later).map((path) => [path, rounds.map((round) => round[path])]))).toEqual({
    '/sold-out': reported,
    '/rewritten': reported,
    '/article': reported,
    '/line': Array(4).fill('error'),
    '/timer': Array(4).fill('error'),
    '/bare': ['error', 'error', 'error', 'changed'],
  });
});

test.each([404, 410])(
  'a page that answers %i is removed once, keeps its history, and can come back',
  async (status) => {
    const site = await serve({ '/': LAYOUTS.divs({}) });
    const crawler = crawlerOf(site);
    await crawler.crawl({ maxDepth: 0 });
    site.routes['/'] = { status };
    expect((await crawler.refresh()).outcomes).toEqual({ '/': 'removed' });
    await crawler.refresh();
    expect(crawler.pages()['/']).toMatchObject({ state: 'gone', version: 1 });
    site.routes['/'] = LAYOUTS.divs({ body: '<p>Open again.</p>' });
    await crawler.refresh();
    expect(crawler.changes().sort()).toEqual(['removed /', 'restored /']);
    expect(crawler.pages()['/']).toMatchObject({ state: 'ok', version: 2 });
  },
);

test('a page that keeps swinging between two wordings goes quiet, and one between two prices or states never does', async () => {
  let round = 0;
  const site = await serve({
    '/words': () => LAYOUTS.landmarks({ body: `<p>${pick(round, 'Start your free trial', 'Try it at no cost')}</p>` }),
    '/status': () => LAYOUTS.landmarks({ body: `<p>Шлюз: ${pick(round, 'открыт', 'закрыт')}</p>` }),
    '/price': () => LAYOUTS.landmarks({ body: `<p>A day costs ${pick(round, '$19', '$21')} here.</p>` }),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/words', '/status', '/price'], maxDepth: 0 });
  const rounds = [];
  while (round++ < 5) rounds.push((await crawler.refresh()).outcomes);
  expect(rounds.map((outcomes) => outcomes['/words'])).toEqual(['changed', 'changed', 'same', 'same', 'same']);
  for (const path of ['/status', '/price'])
    expect(rounds.map((outcomes) => outcomes[path])).toEqual(Array(5).fill('changed'));
  const { lastIgnored } = await readWhy(crawler.storage, `${site.url}/words`);
  expect(lastIgnored.differences).toMatchObject([
    { reason: 'flapping', before: expect.stringContaining('free trial'), after: expect.stringContaining('no cost') },
  ]);
});

test('what a site repeats around its pages is left out, and learning that changes no page', async () => {
  let tip = 'Tip of the week: carry a second rope, since the first will be in the water when you need it.';
  const pageOf = (name) => () =>
    LAYOUTS.divs({ title: `The ${name}` }).replace('<div class="q1">', `<div>${tip}</div><div class="q1">`);
  const site = await serve({ '/a': pageOf('weir'), '/b': pageOf('mill'), '/c': pageOf('ford') });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/a'], maxDepth: 0 });
  expect(crawler.pages()['/a'].text).toContain('second rope');
  await crawler.crawl({ seeds: ['/b', '/c'], maxDepth: 0 });
  expect(crawler.pages()['/c'].text).not.toContain('second rope');
  const unchanged = { '/a': 'same', '/b': 'same', '/c': 'same' };
  expect((await crawler.refresh()).outcomes).toEqual(unchanged);
  tip = 'Tip of the week: wave to the keeper, who has been awake for much longer than you have.';
  expect((await crawler.refresh()).outcomes).toEqual(unchanged);
  expect((await crawler.refresh()).outcomes).toEqual(unchanged);
});
