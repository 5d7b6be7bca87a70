import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/**
 * Serves routes on loopback until the test ends. A route is HTML, `{ status, headers, type, body }`, or a function
 * that returns either; one that returns nothing answers by itself. Routes may be changed while the server runs.
 */
export async function serve(routes, { port = 0 } = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, method: request.method, headers: request.headers, at: performance.now() });
    const route = routes[request.url] ?? routes[request.url.split('?')[0]] ?? routes['*'] ?? { status: 404 };
    const answer = typeof route === 'function' ? await route(request, response) : route;
    if (answer === undefined) return;
    const {
      status = 200,
      type = 'text/html; charset=utf-8',
      headers,
      body = '',
    } = typeof answer === 'string' ? { body: answer } : answer;
    response.writeHead(status, { 'content-type': type, ...headers }).end(body);
  });
  let connections = 0;
  server.on('connection', () => connections++);
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const host = `127.0.0.1:${server.address().port}`;
  return {
    host,
    port: server.address().port,
    url: `http://${host}`,
    routes,
    requests,
    close,
    server,
    connections: () => connections,
    hits: (url) => requests.filter((request) => request.url === url).length,
    documents: () => requests.filter((request) => request.headers['sec-fetch-dest'] === 'document'),
  };
}

/** The address of a server that this test started and has closed again. */
export async function closedServer() {
  const site = await serve({});
  site.close();
  return site;
}

export const links = (...targets) => targets.map((target) => `<a href="${target}">${target}</a>`).join(' ');

export const page = (title, body = `<p>All about ${title}.</p>`, { nav = [], head = '' } = {}) =>
  `<!doctype html><title>${title}</title><link rel="icon" href="data:,">${head}<nav>${links(...nav)}</nav><main><h1>${title}</h1>${body}</main>`;

/** A page whose script fills `main`. */
export const app = (script, initial = '') =>
  `<!doctype html><link rel="icon" href="data:,"><main>${initial}</main><script>const main = document.querySelector('main'); ${script}</script>`;

export const redirect = (location, status = 302) => ({ status, headers: { location } });
export const json = (value, headers = {}) => ({ type: 'application/json', headers, body: JSON.stringify(value) });
export const robots = (body) => ({ type: 'text/plain', body });

/** Routes for a graph of pages, such as `{ a: ['b'], b: [] }`. */
export const graph = (edges) =>
  Object.fromEntries(
    Object.entries(edges).map(([name, targets]) => [
      `/${name}`,
      page(name, undefined, { nav: targets.map((target) => `/${target}`) }),
    ]),
  );

const listing = (root, entry, urls) => ({
  type: 'application/xml',
  body: `<?xml version="1.0" encoding="UTF-8"?><${root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${urls.map((url) => `<${entry}><loc>${url}</loc></${entry}>`).join('')}</${root}>`,
});
export const sitemap = (...urls) => listing('urlset', 'url', urls);
export const sitemapIndex = (...urls) => listing('sitemapindex', 'sitemap', urls);
