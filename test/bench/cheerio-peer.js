// Crawlee's CheerioCrawler on six connections. Stores each page as a Markdown file, and prints it as a line of JSON.
import { writeFile } from 'node:fs/promises';
import { Agent } from 'node:http';
import { join } from 'node:path';
import { CheerioCrawler, Configuration, LogLevel, log } from 'crawlee';
import Turndown from 'turndown';

const CONNECTIONS = 6;
const [folder, seed] = process.argv.slice(2);
const agent = { http: new Agent({ keepAlive: true, maxSockets: CONNECTIONS }) };
const turndown = new Turndown({ headingStyle: 'atx' });
log.setLevel(LogLevel.ERROR);

const crawler = new CheerioCrawler(
  {
    minConcurrency: CONNECTIONS,
    maxConcurrency: CONNECTIONS,
    useSessionPool: false,
    preNavigationHooks: [
      (_, options) => void Object.assign(options, { agent, http2: false, useHeaderGenerator: false }),
    ],
    async requestHandler({ $, request, enqueueLinks }) {
      const text = turndown.turndown($('main').html());
      await writeFile(join(folder, `${encodeURIComponent(request.url)}.md`), text);
      console.log(JSON.stringify({ url: request.url, text }));
      await enqueueLinks();
    },
  },
  new Configuration({ persistStorage: false }),
);
await crawler.run([seed]);
