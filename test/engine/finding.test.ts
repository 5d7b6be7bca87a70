import { expect, test } from 'vitest';
import { crawlerOf } from '../support/crawler.js';
import { app, links, page, redirect, serve } from '../support/serve.js';

const FORM = '<form><input name="user"><input type="password"><button>OK</button></form>';

test('pages are found through link tags and menus, once for each spelling, and sign-in forms are no content', async () => {
  const head = `<link rel="next" href="/2"><link rel="alternate" hreflang="de" href="/de">
    <link rel="alternate" hreflang="fr" href="https://elsewhere.test/fr">`;
  const menus = `<select><option value="">Go to<option value="/menu">Menu<option value="Europe/Berlin">Berlin</select>`;
  const nav = ['/caf%c3%a9', '/caf%C3%A9', '/%7Eann', '/~ann', '/login', '/vhod', '/docs/auth/overview', '/account'];
  const site = await serve({
    '/': page('Home', `<p>Welcome.</p>${menus}`, { head, nav }),
    '/login': page('Sign in', FORM),
    '/vhod': page('Вход', FORM),
    '/account': redirect('/login'),
    '/robots.txt': { status: 404 },
    '/sitemap.xml': { status: 404 },
    '*': ({ url }) => page(decodeURI(url)),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ exclude: ['/%7eann'] });
  expect(crawler.stored()).toEqual(['/', '/2', '/caf%C3%A9', '/de', '/docs/auth/overview', '/menu']);
  expect(crawler.pages()).toMatchObject({
    '/login': { state: 'skipped', reason: 'a sign-in form' },
    '/vhod': { state: 'failed', reason: expect.stringContaining('asks for a sign-in') },
    '/account': { state: 'redirected' },
    '/~ann': { reason: 'excluded by a pattern' },
    'https://elsewhere.test/fr': { reason: 'out of scope' },
  });
});

test('an app that comes with status 404 is stored where it draws a page, and gone where it draws its notice', async () => {
  const texts = { '/': 'Welcome to the shop.', '/tea': 'Tea costs $4.', '/cake': 'Cake costs $6.' };
  const shell = () =>
    app(`const text = ${JSON.stringify(texts)}[location.pathname];
      main.innerHTML = '<nav>${links('/tea', '/cake', '/typo', '/plain')}</nav>' +
        (text ? '<h1>' + location.pathname + '</h1><p>' + text + '</p>' : '<h1>Hoppla</h1><p>Hier ist nichts.</p>')`);
  const site = await serve({
    '/': shell,
    '/plain': { status: 404, body: page('Sold long ago', '<script>window.counted = true</script>') },
    '*': () => ({ status: 404, body: shell() }),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl();
  expect(crawler.stored()).toEqual(['/', '/cake', '/tea']);
  expect(crawler.pages()).toMatchObject({ '/typo': { state: 'gone' }, '/plain': { state: 'gone' } });
  texts['/tea'] = 'Tea costs $5.';
  delete texts['/cake'];
  expect((await crawler.refresh()).outcomes).toMatchObject({ '/tea': 'changed', '/cake': 'removed' });
});

test('routes that only open a part of one page are that page', async () => {
  let intro = 'All about pets.';
  const site = await serve({
    '/': () =>
      app(`main.innerHTML = '<h1>Pet API</h1><p>${intro}</p>' + ['add', 'list'].map((name) =>
        '<details' + (location.hash.endsWith(name) ? ' open' : '') + '><summary><a href="#/pet/' + name + '">' + name +
        '</a></summary><p>How to ' + name + ' pets.</p></details>').join('')`),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl();
  expect(crawler.stored()).toEqual(['/']);
  intro = 'All about cats.';
  await crawler.refresh();
  expect(crawler.changes().filter((change) => change !== 'added /')).toEqual(['changed /']);
});

test('pages in legacy encodings are revalidated, and their edits are seen', async () => {
  const encoded = (text, type, head = '') => ({
    type,
    body: Buffer.from(page('Menu', `<p>${text}</p>`, { head }), 'latin1'),
  });
  const routes = (sign) => ({
    '/header': encoded(`Caf\xe9 \x93cr\xe8me\x94 for 5 ${sign}`, 'text/html; charset=windows-1252'),
    '/meta': encoded(`Th\xe9 \x96 for 4 ${sign}`, 'text/html', '<meta charset="iso-8859-1">'),
    '/guessed': encoded(`Cr\xeape \x96 for 6 ${sign}`, 'text/html'),
    '/japanese': encoded(
      `\x93\xfa\x96\x7b ${sign === '\x80' ? '\x92\x83' : '\x90\x85'}`,
      'text/html',
      '<meta charset="shift_jis">',
    ),
  });
  const site = await serve(routes('\x80'));
  const seeds = Object.keys(site.routes);
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds });
  expect(crawler.pages()['/header'].text).toContain('Café “crème” for 5 €');
  const ways = ({ visits }) => Object.fromEntries(visits.map(({ path, via }) => [path, via]));
  expect(ways(await crawler.refresh())).toEqual(Object.fromEntries(seeds.map((seed) => [seed, 'revalidate'])));
  Object.assign(site.routes, routes('\xa3'));
  expect(Object.values((await crawler.refresh()).outcomes)).toEqual(seeds.map(() => 'changed'));
});
