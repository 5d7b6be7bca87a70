import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { crawlerOf } from '../support/crawler.js';
import { tempFolder } from '../support/folder.js';
import { proxyFor } from '../support/proxy.js';
import { app, links, page, redirect, serve } from '../support/serve.js';

const bytes = (text) => Buffer.from(text, 'latin1');

test('the declared encoding is used, in a header or a meta tag', async () => {
  const pages = {
    '/gbk': { type: 'text/html', body: bytes('<meta charset="gb2312"><p>\xd6\xd0\xce\xc4') },
    '/sjis': { type: 'text/html; charset=Shift_JIS', body: bytes('<p>\x93\xfa\x96\x7b') },
    '/latin': {
      type: 'text/html',
      body: bytes('<meta http-equiv="Content-Type" content="text/html; charset=ISO-8859-1"><p>caf\xe9 \x80'),
    },
  };
  const crawler = crawlerOf(await serve(pages));
  await crawler.crawl({ seeds: Object.keys(pages) });
  expect(Object.keys(pages).map((path) => crawler.pages()[path].text)).toEqual(['中文', '日本', 'café €']);
});

test("the server sees a browser's bytes, and frames of the same site are content", async () => {
  const site = await serve({
    '/': ({ headers }) =>
      page(
        'Home',
        headers.host === 'shop.test'
          ? links('/a?next=%252Fa', '/文档?q=中', '/a b|c', 'http://bücher.test/', '/gbk', '/framing')
          : undefined,
      ),
    '/gbk': { type: 'text/html; charset=gbk', body: bytes('<p>GBK <a href="/find?q=\xd6\xd0">find</a>') },
    '/framing': page(
      'Framing',
      '<p>Before</p><iframe src="http://help.shop.test/frame"></iframe><iframe src="http://ads.test/ad"></iframe><p>After</p>',
    ),
    '/frame': app(`setTimeout(() => { main.innerHTML = '<p>Help with <a href="/topic">a topic</a> here.</p>' }, 200)`),
    '/ad': '<p>Foreign words</p>',
    '*': ({ url }) => (/robots|sitemap/.test(url) ? { status: 404 } : page(`At ${url}`)),
  });
  const hosts = ['shop.test', 'help.shop.test', 'ads.test', 'xn--bcher-kva.test'];
  const proxy = await proxyFor(Object.fromEntries(hosts.map((host) => [host, site])));
  const crawler = crawlerOf({ url: 'http://shop.test' });
  await crawler.crawl({ scope: 'any', proxy: proxy.url });
  expect(proxy.asked).toEqual(
    expect.arrayContaining([
      'http://shop.test/a?next=%252Fa',
      'http://shop.test/%E6%96%87%E6%A1%A3?q=%E4%B8%AD',
      'http://shop.test/a%20b%7Cc',
      'http://shop.test/find?q=%D6%D0',
      'http://xn--bcher-kva.test/',
      'http://help.shop.test/topic',
    ]),
  );
  expect(crawler.pages()['/framing'].text).toBe('Framing\nBefore\nHelp with a topic here.\nAfter');
});

test('locale, time zone and viewport can be set, and hold for later visits', async () => {
  const site = await serve({
    '/': app(
      'main.append([navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone, innerWidth, (1234.5).toLocaleString()].join(" "))',
    ),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ locale: 'de-DE', timezone: 'Asia/Tokyo', viewport: '800x600' });
  expect(crawler.pages()['/'].text).toBe('de-DE Asia/Tokyo 800 1.234,5');
  expect((await crawler.refresh()).outcomes).toEqual({ '/': 'same' });
  expect(new Set(site.requests.map(({ headers }) => headers['accept-language'].slice(0, 5)))).toEqual(
    new Set(['de-DE']),
  );
});

test('no page gets at a local file', async () => {
  const path = join(tempFolder(), 'secret.html');
  writeFileSync(path, '<p>Local words</p>');
  const { href } = pathToFileURL(path);
  const site = await serve({
    '/': page(
      'Home',
      `<p>Text</p><iframe src="${href}"></iframe><object data="${href}"></object>${links(href, '/hop', '/script')}
       <script>fetch('${href}').then((r) => r.text()).then((text) => document.body.append(text))</script>`,
    ),
    '/hop': redirect(href),
    '/script': app(`location.href = '${href}'`, '<h1>Stays</h1><p>Still here.</p>'),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl();
  expect(Object.keys(crawler.pages()).sort()).toEqual(['/', '/hop', '/script']);
  expect(JSON.stringify(crawler.pages())).not.toContain('Local words');
  expect(site.hits('/hop')).toBe(1);
});
