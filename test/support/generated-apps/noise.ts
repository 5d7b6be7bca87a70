import { randomUUID } from 'node:crypto';

let ticks = 0;
/** The time, and never the same twice. */
export const stamp = () => new Date(Date.now() + ticks++).toISOString();

const OFFERS = ['Boots', 'Tents', 'Kayaks', 'Lamps', 'Ropes', 'Stoves', 'Maps'];

/**
 * What differs at every request and is no content. A noise adds to the document's `head`, to what follows its content
 * (`after`), to its `headers` or its `script`, to the `fields` of a JSON reply, or to the `query` of the page's requests.
 * `needs` names the trait of the channels that it fits.
 */
export const NOISES = [
  { name: 'none' },
  { name: 'request id in a header', headers: () => ({ 'x-request-id': randomUUID() }) },
  { name: 'timestamp in an HTML comment', after: () => `<!-- Rendered at ${stamp()} -->` },
  {
    name: 'CSRF token',
    head: () => `<meta name="csrf-token" content="${randomUUID()}">`,
    after: () => `<form><input type="hidden" name="csrf_token" value="${randomUUID()}"></form>`,
  },
  { name: 'nonce', head: () => `<style nonce="${randomUUID()}">h1 { color: navy }</style>` },
  {
    name: 'rotating ad in an aside',
    after: () => '<aside class="ad"></aside>',
    script: (at) => `getText('${at}ads/slot').then((offer) => { document.querySelector('aside').textContent = offer })`,
    routes: { 'ads/slot': () => `${OFFERS[ticks++ % OFFERS.length]} on sale, with the code ${randomUUID()}` },
  },
  { name: 'request id in JSON', needs: 'json', fields: () => ({ meta: { requestId: randomUUID() } }) },
  { name: 'timestamp in JSON', needs: 'json', fields: () => ({ generatedAt: stamp() }) },
  {
    name: 'random first item of a list',
    needs: 'json',
    fields: () => ({
      flags: [
        { key: 'session', value: randomUUID() },
        { key: 'theme', value: 'light' },
      ],
    }),
  },
  { name: 'cache-busting query', needs: 'get', query: `'?_=' + Math.random()` },
];
