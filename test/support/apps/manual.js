// One generated manual, served as a React app, by docsify, or as plain HTML.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const WORDS =
  'river bank stone current spring valley flood meadow bridge ferry channel delta source rapid pool reed heron mill weir lock'.split(
    ' ',
  );
const ICON = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">';
const MENU = [0, 1, 2, 3, 4, 5];

function pageOf(number, count, edition, notice) {
  let seed = number + 1;
  const word = () => {
    seed = (seed * 48271) % 2147483647;
    return WORDS[seed % WORDS.length];
  };
  const words = (length) => Array.from({ length }, word).join(' ');
  const sections = [1, 2, 3, 4].map(() => ({
    heading: `The ${words(3)}`,
    paragraphs: [0, 1, 2].map(() => `A ${words(40)}.`),
  }));
  if (notice) sections[0].paragraphs.push(notice);
  sections.at(-1).paragraphs.push(lastLineOf(number, edition));
  const links = [1, 2, 3, 4].map((step) => 4 * number + step).filter((target) => target < count);
  return { title: `Page ${number}`, sections, links: [...new Set([...links, (7 * number + 3) % count])] };
}

export const lastLineOf = (number, edition) => `Here ends page ${number}, in edition ${edition}.`;

async function bundleReactApp() {
  const { build } = await import('vite');
  const input = fileURLToPath(new URL('react-app.js', import.meta.url));
  const { output } = await build({
    configFile: false,
    logLevel: 'silent',
    define: { 'process.env.NODE_ENV': '"production"' },
    build: { write: false, rollupOptions: { input } },
  });
  return output[0].code;
}

const asset = (type, body) => ({ type, body, cacheControl: 'max-age=600' });
const installed = (path) => readFileSync(createRequire(import.meta.url).resolve(path));
const json = (value) => ({ type: 'application/json', body: JSON.stringify(value) });

/** Each gives the path of a page, the paths that hold a page's text, the selector that shows it ready, and what a path answers. */
const KINDS = {
  async react(pageAt) {
    const bundle = await bundleReactApp();
    const shell = { body: `${ICON}<div id="root"></div><script type="module" src="/app.js"></script>` };
    const answer = (path) => {
      if (path === '/app.js') return asset('text/javascript', bundle);
      if (path === '/api/ad') return json({ text: `Offer ${randomUUID()}` });
      const page = pageAt(/^\/api\/pages\/(\d+)$/.exec(path)?.[1]);
      return page ? json({ ...page, requestId: randomUUID() }) : path.startsWith('/page/') && shell;
    };
    return { pathOf: (number) => `/page/${number}`, textPaths: /^\/api\/pages\//, ready: 'article h1', answer };
  },

  docsify(pageAt) {
    const linkList = (numbers) => numbers.map((number) => `- [Page ${number}](/page/${number})`).join('\n');
    const markdown = (body) => ({ type: 'text/markdown; charset=utf-8', body });
    const files = {
      '/': {
        body: `${ICON}<link rel="stylesheet" href="/theme.css"><div id="app"></div>
          <script>$docsify = { loadSidebar: true, alias: { '/.*/_sidebar.md': '/_sidebar.md' } }</script><script src="/docsify.js"></script>`,
      },
      '/docsify.js': asset('text/javascript', installed('docsify/lib/docsify.min.js')),
      // The theme would load its fonts from another host.
      '/theme.css': asset(
        'text/css',
        String(installed('docsify/lib/themes/vue.css')).replace(/@import url\(.*?\);/g, ''),
      ),
      '/_sidebar.md': markdown(linkList(MENU)),
    };
    const answer = (path) => {
      const page = pageAt(/^\/page\/(\d+)\.md$/.exec(path)?.[1]);
      if (!page) return files[path];
      const sections = page.sections.flatMap(({ heading, paragraphs }) => [`## ${heading}`, ...paragraphs]);
      return markdown([`# ${page.title}`, ...sections, linkList(page.links)].join('\n\n'));
    };
    return {
      pathOf: (number) => `/#/page/${number}`,
      textPaths: /^\/page\/\d+\.md/,
      ready: '.markdown-section h1',
      answer,
    };
  },

  plain(pageAt, shared) {
    const each = (items, write) => items.map(write).join('');
    const linkList = (numbers) =>
      `<ul>${each(numbers, (number) => `<li><a href="/page/${number}">Page ${number}</a>`)}</ul>`;
    const answer = (path) => {
      if (path === '/style.css')
        return asset('text/css', 'body { max-width: 50em; margin: auto; font-family: sans-serif }');
      const page = pageAt(/^\/page\/(\d+)$/.exec(path)?.[1]);
      if (!page) return undefined;
      const sections = each(
        page.sections,
        ({ heading, paragraphs }) => `<h2>${heading}</h2>${each(paragraphs, (text) => `<p>${text}</p>`)}`,
      );
      return {
        body: `${ICON}<title>${page.title}</title><link rel="stylesheet" href="/style.css"><nav>${linkList(MENU.filter(pageAt))}</nav>
          <main><h1>${page.title}</h1>${sections}${linkList(page.links)}</main><footer>${shared.footer}</footer>`,
      };
    };
    return { pathOf: (number) => `/page/${number}`, textPaths: /^\/page\//, ready: 'main h1', answer };
  },
};

export const MANUAL_KINDS = Object.keys(KINDS);

/**
 * While it runs, raising one of `editions` edits that page. `shared.notice` adds a sentence to every page, and
 * `shared.footer` is the footer of plain HTML. `requests` counts all requests, and those for a page's text by who sent them.
 */
export async function serveManual(kind, { pages, latency = 0, address = '127.0.0.1' }) {
  const editions = Array(pages).fill(1);
  const shared = { notice: '', footer: 'A manual of rivers' };
  const requests = { all: 0, byBrowser: 0, plain: 0 };
  const pageAt = (digits) =>
    Number(digits) < pages ? pageOf(Number(digits), pages, editions[digits], shared.notice) : undefined;
  const { pathOf, textPaths, ready, answer } = await KINDS[kind](pageAt, shared);
  const server = createServer(async (request, response) => {
    requests.all++;
    if (textPaths.test(request.url)) requests['sec-fetch-site' in request.headers ? 'byBrowser' : 'plain']++;
    await sleep(latency);
    const { type = 'text/html', body, cacheControl = 'no-cache' } = answer(request.url.split('?')[0]) || {};
    response.writeHead(body ? 200 : 404, { 'content-type': type, 'cache-control': cacheControl }).end(body);
  });
  await once(server.listen(0, address), 'listening');
  const url = `http://${address}:${server.address().port}`;
  return {
    url,
    ready,
    editions,
    shared,
    requests,
    urlOf: (number) => url + pathOf(number),
    close: () => server.close().closeAllConnections(),
  };
}
