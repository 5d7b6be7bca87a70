import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type DemoPage, demoPages } from './pages.js';
import { APP_SCRIPT, type RouteData, SHELL } from './shell.js';

const ADS = [
  'Roof racks fitted while you wait, from $149.',
  'Learn to roll in a heated pool: six evenings, all kit provided.',
  'Riverside cabins with a private landing. Book two nights, stay three.',
  'Insure your boat against theft for less than $4 a month.',
  'Freeze-dried suppers that taste of something. Try a box of five.',
];

interface DemoSite {
  readonly url: string;
  /** By path. An edit here is served at once. */
  readonly pages: Map<string, DemoPage>;
  close(): Promise<void>;
}

/** Serves the demo's single-page app on loopback. Its ad, menu, picks and view count differ at every load. */
export async function startDemoSite(): Promise<DemoSite> {
  const pages = demoPages();
  let loads = 0;
  const routeData = (path: string): RouteData => {
    loads++;
    const gear = [...pages]
      .filter(([other]) => other.startsWith('/gear/'))
      .map(([other, { title }]) => ({ path: other, title }));
    const pick = (offset: number): RouteData['featured'] =>
      gear[(loads + offset) % gear.length] as RouteData['featured'];
    return {
      page: pages.get(path) ?? null,
      featured: pick(0),
      popular: [3, 7, 11].map(pick),
      ad: ADS[loads % ADS.length] ?? '',
      views: 1200 + 7 * loads,
    };
  };

  const server = createServer((request, response) => {
    const [path, query] = (request.url ?? '/').split('?');
    const send = (type: string, body: string): void =>
      void response.writeHead(200, { 'content-type': `${type}; charset=utf-8` }).end(body);
    if (path === '/robots.txt') send('text/plain', 'User-agent: *\nAllow: /\n');
    else if (path === '/app.js') send('text/javascript', APP_SCRIPT);
    else if (path === '/api/route')
      send('application/json', JSON.stringify(routeData(new URLSearchParams(query).get('path') ?? '/')));
    else send('text/html', SHELL);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    pages,
    async close(): Promise<void> {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
