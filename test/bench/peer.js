// Crawlee's PlaywrightCrawler, tuned for the site that it is given. Prints each page's text as a line of JSON.
import { Configuration, LogLevel, log, PlaywrightCrawler } from 'crawlee';

const [executablePath, ready, mostPages, ...seeds] = process.argv.slice(2);
const QUIET = ['--disable-background-networking', '--disable-component-update', '--disable-sync'];
log.setLevel(LogLevel.ERROR);

const crawler = new PlaywrightCrawler(
  {
    minConcurrency: 4,
    maxConcurrency: 4,
    maxRequestsPerCrawl: Number(mostPages),
    useSessionPool: false,
    browserPoolOptions: { useFingerprints: false, retireBrowserAfterPageCount: 10_000 },
    launchContext: { launchOptions: { executablePath, args: QUIET } },
    preNavigationHooks: [
      async ({ blockRequests }, gotoOptions) => {
        await blockRequests();
        gotoOptions.waitUntil = 'domcontentloaded';
      },
    ],
    async requestHandler({ page, request, addRequests }) {
      await page.waitForSelector(ready, { state: 'attached' });
      const { text, links } = await page.evaluate(() => ({
        text: document.body.textContent,
        links: [...document.links].map(({ href }) => href.split('?')[0]),
      }));
      console.log(JSON.stringify({ url: request.url, text }));
      await addRequests(links.filter((url) => url.includes('/page/')).map((url) => ({ url, keepUrlFragment: true })));
    },
  },
  new Configuration({ persistStorage: false }),
);
await crawler.run(seeds.map((url) => ({ url, keepUrlFragment: true })));
