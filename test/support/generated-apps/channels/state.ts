import { json } from '../../serve.js';
import { FEES, feeOf, showFee, text } from './replies.js';

const cookieIn = (cookies, name) => decodeURIComponent(new RegExp(`${name}=([^;]*)`).exec(cookies)?.[1] ?? '');
const readCookie = (name) => `decodeURIComponent(/${name}=([^;]*)/.exec(document.cookie)?.[1] ?? '')`;
const setCookie = (name, value, at) => ({ 'set-cookie': `${name}=${encodeURIComponent(value)}; Path=${at}` });

/** The home page stores the value. This page shows what is stored, and fetches it only in a new browser. */
const cached = (name, write, read) => ({
  name,
  traits: ['renders'],
  onHome: ({ at }) => `getText('${at}data').then(async (value) => { ${write} })`,
  script: ({ at }) => `(async () => show((${read}) || await getText('${at}data')))()`,
  routes: (page) => ({ data: () => text(page.fact()) }),
});

const inDatabase = (call) => `await new Promise((done) => {
  const opening = indexedDB.open('shop');
  opening.onupgradeneeded = () => opening.result.createObjectStore('facts');
  opening.onsuccess = () => {
    const request = opening.result.transaction('facts', 'readwrite').objectStore('facts').${call};
    request.transaction.oncomplete = () => { opening.result.close(); done(request.result) };
  };
})`;

/** The fee is served only with the cookie, and the refusal looks like noise. */
const gated = (name, { headers, prepare = () => '' }) => ({
  name,
  traits: ['get'],
  facts: FEES,
  headers,
  script: ({ at }) => `${prepare(at)}; get('${at}data').then(({ fee }) => ${showFee('fee')})`,
  routes: (page) => ({
    data: ({ headers }) =>
      json({ fee: cookieIn(headers.cookie, 'gate') ? feeOf(page) : `Refused, see ${crypto.randomUUID()}` }),
  }),
});

export const STATE = [
  cached('local-storage-property', 'localStorage.fee = value', 'localStorage.fee'),
  cached('local-storage-item', "localStorage.setItem('price', value)", "localStorage.getItem('price')"),
  cached('session-storage', 'sessionStorage.fee = value', 'sessionStorage.fee'),
  cached('window-name', 'window.name = value', 'window.name'),
  cached(
    'cached-in-a-cookie',
    "document.cookie = 'kept=' + encodeURIComponent(value) + '; path=/cached-in-a-cookie/'",
    readCookie('kept'),
  ),
  cached('indexed-db', inDatabase("put(value, 'fee')"), inDatabase("get('fee')")),
  cached(
    'cache-api',
    "await (await caches.open('fees')).put('/fee', new Response(value))",
    "await (await caches.match('/fee'))?.text()",
  ),
  {
    name: 'cookie-from-another-page-that-the-server-reads',
    traits: ['renders'],
    onHome: ({ at }) => `getText('${at}quote')`,
    body: (page, { headers }) => `<p id="fact">${cookieIn(headers.cookie, 'quote') || page.fact()}</p>`,
    routes: (page) => ({ quote: () => text('Quoted', setCookie('quote', page.edit.facts[0], page.at)) }),
  },
  gated('gated-by-a-cookie-of-the-document', { headers: ({ at }) => setCookie('gate', 'open', at) }),
  gated('gated-by-a-cookie-of-a-script', { prepare: (at) => `document.cookie = 'gate=open; path=${at}'` }),
  {
    name: 'value-in-a-cookie-of-the-document',
    traits: [],
    headers: (page) => setCookie('notice', page.fact(), page.at),
    script: () => `show(${readCookie('notice')})`,
  },
];
