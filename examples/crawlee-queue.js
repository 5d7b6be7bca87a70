// An ordinary Crawlee crawler that fetches the important pages first. Three lines are freshet's.
//   node examples/crawlee-queue.js https://example.com
// A PlaywrightCrawler takes the queue in the same way.
import { CheerioCrawler, Configuration } from 'crawlee';
import { createRequestQueue } from 'freshet';

const requestQueue = await createRequestQueue({ strategy: 'pagerank' });

const crawler = new CheerioCrawler(
  {
    requestQueue,
    maxConcurrency: 1,
    maxRequestsPerCrawl: 50,
    respectRobotsTxtFile: true,
    async requestHandler({ request, enqueueLinks }) {
      console.log(`Visited ${request.url}`);
      await enqueueLinks(requestQueue.linksFrom(request));
    },
  },
  new Configuration({ persistStorage: false }),
);
await crawler.run(process.argv.slice(2));
