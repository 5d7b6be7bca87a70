import { text as bodyOf } from 'node:stream/consumers';
import { json, redirect } from '../../serve.js';
import { stamp } from '../noise.js';
import { FEES, feeOf, STOCK, showFee, showStock, text } from './replies.js';

const post = (url, body) =>
  `fetch('${url}', { method: 'POST', headers: { 'content-type': 'application/json' }, body: '${body}' }).then((r) => r.json())`;
const xhr = (method, url, body) =>
  `const xhr = new XMLHttpRequest(); xhr.open('${method}', '${url}'); xhr.responseType = 'json';
  xhr.onload = () => draw(xhr.response); xhr.send(${body})`;

/** A request that is sent without its body gets another answer, which no edit moves. */
const forBody = (wanted, reply) => async (request) => ((await bodyOf(request)) === wanted ? reply() : json({}));
const QUERY = '{"query":"query Fee { text ref }"}';

/** The page fetches its data, and `reply` answers. */
const fetched = (name, reply) => ({
  name,
  traits: ['json', 'get', 'routable'],
  script: ({ at }) => `get('${at}data').then(draw)`,
  routes: (page) => ({ data: (request) => reply(page, request) }),
});

/** The same, for a reply with a bare `fee`. */
const fetchedFee = (name, reply) => ({
  ...fetched(name, reply),
  traits: ['get', 'routable'],
  facts: FEES,
  script: ({ at }) => `get('${at}data').then(({ fee }) => ${showFee('fee')})`,
});

/** The page sends a write at every load, with a new id, by which the server tells a write that is sent again. */
const writing = (name, method, path, body) => ({
  name,
  traits: ['json', 'routable', 'renders'],
  script: ({ at }) =>
    `fetch('${at}${path}', { method: '${method}', body: '${body}', headers: { 'content-type': 'application/json', 'x-write': crypto.randomUUID() } })
      .then((r) => r.json()).then(draw)`,
  routes: (page) => ({
    [path]: ({ headers }) => {
      page.writes.push(headers['x-write']);
      return json(page.data());
    },
  }),
});

export const REQUESTS = [
  fetched('fetch', (page) => json(page.data())),
  fetched('max-age', (page) => json(page.data(), { 'cache-control': 'max-age=86400' })),
  fetchedFee('referer', (page, { headers }) =>
    json({ fee: headers.referer?.endsWith(page.path) ? feeOf(page) : `Refused, see ${crypto.randomUUID()}` }),
  ),
  fetched('constant-last-modified', (page, { headers }) =>
    headers['if-modified-since']
      ? { status: 304 }
      : json(page.data(), { 'last-modified': 'Mon, 01 Jan 2024 00:00:00 GMT', 'cache-control': 'no-cache' }),
  ),
  fetchedFee('weak-size-etag', (page, { headers }) => {
    // The size moves once before the edit, so that the ETag is seen to move with the body.
    const reply = json({ fee: feeOf(page), build: page.revisits > 0 ? 'second' : 'first' });
    const etag = `W/"${reply.body.length.toString(16)}"`;
    return headers['if-none-match'] === etag ? { status: 304 } : { ...reply, headers: { etag } };
  }),
  {
    name: 'request-header',
    traits: ['json', 'get', 'routable'],
    script: ({ at }) => `get('${at}data', { headers: { 'x-shop': 'north' } }).then(draw)`,
    routes: (page) => ({ data: ({ headers }) => json(headers['x-shop'] === 'north' ? page.data() : {}) }),
  },
  {
    name: 'xhr',
    traits: ['json', 'routable'],
    script: ({ at }) => xhr('GET', `${at}data`, ''),
    routes: (page) => ({ data: () => json(page.data()) }),
  },
  {
    name: 'xhr-post',
    traits: ['json', 'routable'],
    script: ({ at }) => xhr('POST', `${at}search`, `new URLSearchParams('gate=north')`),
    routes: (page) => ({ search: forBody('gate=north', () => json(page.data())) }),
  },
  {
    name: 'fetch-post',
    traits: ['json', 'routable'],
    script: ({ at }) => `${post(`${at}search`, '{"gate":"north"}')}.then(draw)`,
    routes: (page) => ({ search: forBody('{"gate":"north"}', () => json(page.data())) }),
  },
  {
    name: 'post-named-like-analytics',
    traits: ['routable'],
    facts: STOCK,
    script: ({ at }) => `${post(`${at}api/stats`, '{}')}.then(({ result }) => ${showStock('result')})`,
    routes: (page) => ({ 'api/stats': () => json({ result: Number(page.isEdited) }) }),
  },
  {
    name: 'get-named-like-an-ad',
    traits: ['json', 'get', 'routable'],
    script: ({ at }) => `get('${at}promos/banner').then(draw)`,
    routes: (page) => ({ 'promos/banner': () => json(page.data()) }),
  },
  {
    name: 'graphql-query',
    traits: ['json', 'routable'],
    script: ({ at }) => `${post(`${at}graphql`, QUERY)}.then(({ data }) => draw(data))`,
    routes: (page) => ({ graphql: forBody(QUERY, () => json({ data: page.data() })) }),
  },
  {
    name: 'two-queries-to-one-url',
    traits: ['json', 'routable'],
    script: ({ at }) =>
      `Promise.all([${post(`${at}graphql`, QUERY)}, ${post(`${at}graphql`, '{"query":"{ me }"}')}]).then(([{ data }]) => draw(data))`,
    routes: (page) => ({ graphql: forBody(QUERY, () => json({ data: page.data() })) }),
  },
  writing('graphql-mutation', 'POST', 'graphql', '{"query":"mutation Visit { visit { text ref } }"}'),
  writing('put', 'PUT', 'visit', '{}'),
  writing('delete', 'DELETE', 'basket', '{}'),
  {
    name: 'chained-requests',
    traits: ['json', 'get', 'routable'],
    script: ({ at }) => `get('${at}index').then(({ next }) => get(next)).then(draw)`,
    routes: (page) => ({ index: json({ next: `${page.at}data` }), data: () => json(page.data()) }),
  },
  {
    name: 'late-timer',
    traits: ['json', 'get'],
    script: ({ at }) => `setTimeout(() => get('${at}data').then(draw), 250)`,
    routes: (page) => ({ data: () => json(page.data()) }),
  },
  {
    name: 'lazy-on-scroll',
    traits: ['json', 'get'],
    body: () => '<div style="height: 2000px"></div><p id="fact"></p>',
    script: ({ at }) => `addEventListener('scroll', () => get('${at}data').then(draw), { once: true })`,
    routes: (page) => ({ data: () => json(page.data()) }),
  },
  {
    name: 'preload-as-fetch',
    traits: ['json'],
    head: ({ at }) => `<link rel="preload" as="fetch" href="${at}data" crossorigin>`,
    script: ({ at }) => `fetch('${at}data').then((r) => r.json()).then(draw)`,
    routes: (page) => ({ data: () => json(page.data()) }),
  },
  {
    name: 'response-header',
    traits: ['routable'],
    script: ({ at }) => `fetch('${at}data').then((r) => show(r.headers.get('x-notice')))`,
    routes: (page) => ({ data: () => json({}, { 'x-notice': page.fact() }) }),
  },
  {
    name: 'head-request',
    traits: ['routable'],
    script: ({ at }) => `fetch('${at}data', { method: 'HEAD' }).then((r) => show(r.headers.get('x-notice')))`,
    routes: (page) => ({ data: ({ method }) => json({}, method === 'HEAD' ? { 'x-notice': page.fact() } : {}) }),
  },
  {
    name: 'status-code',
    traits: ['routable'],
    facts: STOCK,
    script: ({ at }) => `fetch('${at}data').then((r) => ${showStock('r.status === 202')})`,
    routes: (page) => ({ data: () => ({ ...json({}), status: page.isEdited ? 202 : 200 }) }),
  },
  {
    name: 'missing-file-appears',
    traits: [],
    facts: STOCK,
    script: ({ at }) => `fetch('${at}sold-out').then((r) => ${showStock('r.ok')})`,
    routes: (page) => ({ 'sold-out': () => ({ ...json({}), status: page.isEdited ? 200 : 404 }) }),
  },
  {
    name: 'url-that-a-request-ends-at',
    traits: ['routable'],
    facts: STOCK,
    script: ({ at }) => `fetch('${at}data').then((r) => ${showStock("r.url.endsWith('none')")})`,
    routes: (page) => ({ data: () => redirect(page.isEdited ? 'none' : 'some'), some: json({}), none: json({}) }),
  },
  {
    name: 'integer-past-2-to-the-53',
    traits: ['routable'],
    facts: ['The winning ticket is 9007199254740992.', 'The winning ticket is 9007199254740993.'],
    script: ({ at }) =>
      `getText('${at}data').then((raw) => show('The winning ticket is ' + /"ticket":(\\d+)/.exec(raw)[1] + '.'))`,
    routes: (page) => ({
      data: () => ({ ...json({}), body: `{"ticket":${/\d+/.exec(page.fact())},"requestId":"${crypto.randomUUID()}"}` }),
    }),
  },
  {
    name: 'list-with-a-random-first-value',
    traits: ['get', 'routable'],
    facts: FEES,
    script: ({ at }) => `get('${at}data').then((list) => ${showFee('list[1].value')})`,
    routes: (page) => ({
      data: () =>
        json([
          { key: 'session', value: crypto.randomUUID() },
          { key: 'fee', value: feeOf(page) },
        ]),
    }),
  },
  {
    name: 'timestamp-that-is-partly-shown',
    traits: ['get', 'routable'],
    facts: ['These are the prices of the 2021 season.', 'These are the prices of the 2022 season.'],
    script: ({ at }) =>
      `get('${at}data').then(({ servedAt }) => show('These are the prices of the ' + servedAt.slice(0, 4) + ' season.'))`,
    routes: (page) => ({ data: () => json({ servedAt: `${/\d+/.exec(page.fact())}-03-01${stamp().slice(10)}` }) }),
  },
  {
    name: 'plain-text',
    traits: ['get', 'routable'],
    script: ({ at }) => `getText('${at}data').then(show)`,
    routes: (page) => ({ data: () => text(page.fact()) }),
  },
  {
    name: 'xml-with-a-stamp',
    traits: ['get', 'routable'],
    facts: FEES,
    script: ({ at }) => `getText('${at}data').then((xml) => ${showFee('/<fee>(...)/.exec(xml)[1]')})`,
    routes: (page) => ({
      data: () => ({ type: 'application/xml', body: `<shop><made>${stamp()}</made><fee>${feeOf(page)}</fee></shop>` }),
    }),
  },
  {
    name: 'html-fragment-with-a-stamp',
    traits: ['get', 'routable'],
    facts: FEES,
    script: ({ at }) =>
      `getText('${at}data').then((html) => ${showFee("new DOMParser().parseFromString(html, 'text/html').body.textContent")})`,
    routes: (page) => ({ data: () => `<span data-made="${stamp()}">${feeOf(page)}</span>` }),
  },
];
