import { expect, test } from 'vitest';
import { crawlerOf } from '../support/crawler.js';
import { app, json, page, serve } from '../support/serve.js';

const range = (count, name) => Array.from({ length: count }, (_, index) => name(index));
const linksOf = (crawler, site, path) => crawler.pages()[path].links.map((url) => url.replace(site.url, ''));
const ROW =
  "const row = (n) => '<p style=\"height:60px;margin:0\"><a href=\"/item/' + n + '\">Item ' + n + '</a></p>';";
/** A handler that goes on working after it has set a timer, as a framework's does. */
const WORK = 'for (const end = performance.now() + 20; performance.now() < end; );';

test('scrolling finds the rows of a feed and of a virtual list, and an endless feed ends', async () => {
  const site = await serve({
    '/feed': app(
      `${ROW} let next = 0;
       new IntersectionObserver(async ([{ isIntersecting }]) => {
         if (!isIntersecting || next === 100) return;
         const rows = await (await fetch('/rows?from=' + next)).json();
         next += rows.length;
         list.insertAdjacentHTML('beforeend', rows.map(row).join(''));
       }).observe(end);`,
      '<h1>Feed</h1><div id="list"></div><div id="end" style="height:5px"></div>',
    ),
    '/rows': ({ url }) => json(range(20, (index) => Number(url.split('=')[1]) + index)),
    '/virtual': app(
      `${ROW} const draw = () => {
         const first = Math.min(Math.floor(box.scrollTop / 60), 190);
         rows.style.paddingTop = 60 * first + 'px';
         rows.innerHTML = Array.from({ length: 10 }, (_, index) => row(first + index)).join('');
       };
       let timer;
       box.addEventListener('scroll', () => { clearTimeout(timer); timer = setTimeout(draw, box.scrollTop < 1500 ? 450 : 0); if (box.scrollTop < 1500) ${WORK} }); draw();`,
      '<h1>List</h1><div id="box" style="height:400px;overflow:auto"><div id="rows" style="height:12000px;box-sizing:border-box"></div></div>',
    ),
    '/endless': app(
      `${ROW} let next = 0;
       const grow = () => { for (let count = 0; count < 20; count++) main.insertAdjacentHTML('beforeend', row(next++)) };
       onscroll = () => innerHeight + scrollY > document.body.scrollHeight - 200 && grow(); grow();`,
      '<h1>Endless</h1>',
    ),
  });
  // The endless feed is scrolled until its time is up, so it gets a crawl of its own with a short timeout.
  const [crawler, hasty] = [crawlerOf(site), crawlerOf(site)];
  await Promise.all([
    crawler.crawl({ seeds: ['/feed', '/virtual'], maxDepth: 0 }),
    hasty.crawl({ seeds: ['/endless'], maxDepth: 0, timeout: '4s' }),
  ]);
  expect(linksOf(crawler, site, '/feed')).toEqual(range(100, (index) => `/item/${index}`));
  expect(crawler.pages()['/feed'].text).toContain('Item 99');
  expect(linksOf(crawler, site, '/virtual')).toEqual(range(200, (index) => `/item/${index}`));
  expect(linksOf(hasty, site, '/endless').length).toBeGreaterThan(40);
  expect(hasty.pages()['/endless'].text).not.toContain('Item 20');
});

test('a virtual list keeps its first rows, however it draws them when it is scrolled back', async () => {
  // As in react-window: more rows are drawn ahead than behind, and none while `isScrolling`, which frames count down.
  const list = (blankFor) =>
    app(
      `${ROW} let [offset, scrolledAt] = [0, 0];
       const draw = (ahead) => {
         const first = Math.floor(offset / 60);
         rows.style.paddingTop = 60 * first + 'px';
         rows.innerHTML = Array.from({ length: Math.min(7 + ahead, 20 - first) }, (_, index) => row(first + index)).join('');
       };
       box.onscroll = () => {
         if (box.scrollTop === offset) return;
         const ahead = box.scrollTop > offset ? 3 : 0;
         [offset, scrolledAt, rows.innerHTML] = [box.scrollTop, performance.now(), ''];
         const tick = () => (performance.now() - scrolledAt >= ${blankFor} ? draw(ahead) : requestAnimationFrame(tick));
         tick();
       };
       draw(3);`,
      '<h1>List</h1><p>All that is in stock.</p><div id="box" style="height:400px;overflow:auto"><div id="rows" style="height:1200px;box-sizing:border-box"></div></div>',
    );
  const site = await serve({ '/prompt': list(0), '/late': list(300) });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/prompt', '/late'], maxDepth: 0 });
  for (const path of ['/prompt', '/late']) {
    expect(linksOf(crawler, site, path), path).toEqual(range(20, (index) => `/item/${index}`));
    expect(crawler.pages()[path].text, path).toContain('Item 6');
  }
});

test('with click, cards, popups, tabs and "Load more" give their pages, and nothing is written', async () => {
  const site = await serve({
    '/': app(
      `cards.addEventListener('click', ({ target }) => { location.href = '/card/' + target.closest('.card').dataset.id });
       routed.onclick = () => { history.pushState({}, '', '/routed'); main.innerHTML = '<h1>Routed</h1>' };
       popup.onclick = () => window.open('/popup');
       tab.onclick = () => { panel.innerHTML = '<a href="/in-tab">In the tab</a>' };
       let loads = 0;
       more.onclick = async () => {
         more.insertAdjacentHTML('beforebegin', '<a href="' + await (await fetch('/more?' + ++loads)).json() + '">Next</a>');
         if (loads === 3) more.remove();
       };
       star.onclick = () => { fetch('/write/star', { method: 'POST' }); navigator.sendBeacon('/write/beacon') };
       onpagehide = () => fetch('/write/leaving', { method: 'POST', keepalive: true });
       late.onclick = () => setTimeout(() => fetch('/write/late', { method: 'DELETE' }), 50);
       worker.onclick = () => new Worker('/worker.js');
       vote.onclick = () => fetch('/posts/1/upvote');
       scripted.onclick = () => document.forms[0].submit();
       leave.onclick = () => fetch('/bye');`,
      `<h1>Shop</h1><p>Things to press.</p>
       <div id="cards"><div class="card" data-id="1"><b>One</b></div><div class="card" data-id="2"><b>Two</b></div></div>
       <span id="routed">Routed</span> <button id="popup">Details</button> <button role="tab" id="tab">Specs</button>
       <div id="panel"></div><button id="more">Load more</button>
       <button id="star">★</button> <button id="late">Later</button> <button id="worker">Work</button>
       <button id="vote">▲</button> <button id="scripted">Go</button> <button id="leave">Sign out</button>
       <form action="/write/form" method="post"><button>OK</button></form><form action="/search"><button>Find</button></form>`,
    ),
    '/more': ({ url }) => json(`/more/${url.split('?')[1]}`),
    '/worker.js': { type: 'text/javascript', body: "fetch('/write/worker', { method: 'PUT' })" },
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ maxDepth: 0, click: true });
  expect(linksOf(crawler, site, '/').sort()).toEqual(
    ['/card/1', '/card/2', '/in-tab', '/more/1', '/more/2', '/more/3', '/popup', '/routed'].sort(),
  );
  expect(crawler.pages()['/'].text).toContain('Things to press.');
  expect(site.requests.map(({ url }) => url).filter((url) => /write|vote|bye|search|card|popup/.test(url))).toEqual([]);
});

test('a page is not told that it is being left, so it sends nothing then', async () => {
  const site = await serve({
    '/': app(
      `const send = ({ type }) => { document.cookie = 'left=' + type; navigator.sendBeacon('/write/' + type) };
       for (const type of ['beforeunload', 'pagehide', 'unload', 'visibilitychange']) addEventListener(type, send);
       window.fetchLater?.('/write/later', { method: 'POST' });`,
      '<h1>First</h1><p>It says goodbye.</p><a href="/next">Next</a>',
    ),
    '/next': page('Next', '<p>The second page.</p><a href="/last">Last</a>'),
    '/last': page('Last', '<p>The third page.</p>'),
  });
  await crawlerOf(site).crawl({ concurrency: 1 });
  expect(site.hits('/last')).toBe(1);
  expect(site.requests.filter(({ url, headers }) => url.includes('write') || headers.cookie)).toEqual([]);
});

test('with click, every usual kind of tab, card and pager gives its pages', async () => {
  const CARDS =
    "onclick = ({ target }) => { const { id } = target.closest('[data-id]')?.dataset ?? {}; if (id) location = '/to/' + id };";
  const pages = {
    '/anchors': [
      2,
      "onhashchange = () => { panel.innerHTML = '<a href=/to/' + location.hash.slice(1) + '>Link</a>' }",
      '<a role="tab" href="#a">A</a> <a role="tab" href="#b">B</a><p id="panel">Tabs</p>',
    ],
    '/cards': [
      3,
      CARDS,
      '<div data-id="1">Reset your password</div><div data-id="2">Boat <a href="#top">by Ann</a></div><div data-id="3"><img width="9" height="9"></div>',
    ],
    '/pager': [
      3,
      `${CARDS} let at = 0; const draw = () => { list.innerHTML = '<p>Row <button data-id=' + at + '>View</button></p>' };
       draw(); next.onclick = () => at < 2 && draw(at++)`,
      '<div id="list"></div><button id="next">Next</button>',
    ],
    '/delayed': [
      1,
      `go.onclick = () => { setTimeout(() => { panel.innerHTML = '<a href=/to/late>Link</a>' }, 700); ${WORK} }`,
      '<p id="panel">Text</p><button id="go">Details</button>',
    ],
    '/window': [
      1,
      "go.onclick = () => { open('').location = '/to/later' }",
      '<p>Text</p><button id="go">Details</button>',
    ],
  };
  const site = await serve(
    Object.fromEntries(Object.entries(pages).map(([path, [, ...parts]]) => [path, app(...parts)])),
  );
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: Object.keys(pages), maxDepth: 0, click: true });
  const found = (path) => linksOf(crawler, site, path).filter((link) => link.startsWith('/to/')).length;
  expect(Object.keys(pages).map(found)).toEqual(Object.values(pages).map(([count]) => count));
});

test('a consent dialog is declined and is no content, and a selector is waited for', async () => {
  const dialog = `<div role="dialog" style="position:fixed;inset:0;background:white"><p>We use cookies to track you.</p>
    <button onclick="fetch('/accepted')">Accept all</button>
    <button onclick="fetch('/declined'); this.parentNode.remove(); document.querySelector('main').append('Behind it.')">Reject all</button></div>`;
  const site = await serve({
    '/consent': page('Story') + dialog,
    '/no-refusal': page('Other') + dialog.replace('Reject all', 'Settings'),
    '/late': app(
      "let ticks = 0; setInterval(() => { if (++ticks === 8) main.innerHTML += '<p id=price>$19</p>' }, 100)",
      `<h1>Late</h1><p>${'A long text that is there from the start. '.repeat(10)}</p>`,
    ),
    '/never': page('Never'),
    '/invited': `<div style="position:fixed;inset:0">${page('Invited', '<button onclick="fetch(\'/declined\')">Decline</button>')}<footer>Cookies</footer></div>`,
    '/french': page(
      'Histoire',
      '<p>Texte.</p><div style="position:fixed">Nous utilisons des cookies. <button>OK</button></div>',
    ),
  });
  const crawler = crawlerOf(site);
  const rules = ['/late', '/never'].map((match) => ({ match, waitFor: '#price' }));
  await crawler.crawl({
    seeds: ['/never', '/consent', '/no-refusal', '/late', '/invited', '/french'],
    rules,
    timeout: '3s',
  });
  expect(crawler.pages()).toMatchObject({
    '/consent': { text: 'Story\nAll about Story.\nBehind it.' },
    '/no-refusal': { text: 'Other\nAll about Other.' },
    '/french': { text: 'Histoire\nTexte.' },
    '/late': { text: expect.stringContaining('$19') },
    '/never': { state: 'failed', reason: 'timed out waiting for #price' },
  });
  expect([site.hits('/declined'), site.hits('/accepted')]).toEqual([1, 0]);
});
