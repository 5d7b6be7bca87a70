import { json, page as plainPage, redirect } from '../../serve.js';
import { STOCK, script, style } from './replies.js';

const stylesheet = ({ at }) => `<link rel="stylesheet" href="${at}style.css">`;
const scriptTag =
  (name, attributes = '') =>
  ({ at }) =>
    `<script ${attributes} src="${at}${name}"></script>`;

const target = (page, fact) => plainPage(page.title, `<p>${page.intro}</p><p id="fact">${fact}</p>`);

/** The page leads to one of two pages that never change, and the edit is which. */
const leading = (name, traits, reply) => ({
  name,
  traits: ['renders', ...traits],
  routes: (page) => ({
    '': () => reply(page.at + (page.isEdited ? 'second' : 'first')),
    first: target(page, page.edit.facts[0]),
    second: target(page, page.edit.facts[1]),
  }),
});

export const DOCUMENTS = [
  { name: 'server-rendered', traits: [], body: (page) => `<p id="fact">${page.fact()}</p>` },
  { name: 'inline-script', traits: [], script: (page) => `show('${page.fact()}')` },
  {
    name: 'inline-json',
    traits: ['json'],
    head: (page) => `<script type="application/json" id="state">${JSON.stringify(page.data())}</script>`,
    script: () => `draw(JSON.parse(document.querySelector('#state').textContent))`,
  },
  {
    name: 'html-comment',
    traits: [],
    body: (page) => `<p id="fact"><!--${page.fact()}--></p>`,
    script: () => `show(document.querySelector('#fact').firstChild.data)`,
  },
  {
    name: 'hidden-field-named-like-a-token',
    traits: [],
    body: (page) => `<p id="fact"></p><input type="hidden" name="token" value="${page.fact()}">`,
    script: () => `show(document.querySelector('[name=token]').value)`,
  },
  {
    name: 'server-timing-header',
    traits: [],
    headers: (page) => ({ 'server-timing': `notice;desc="${page.fact()}"` }),
    script: () => `show(performance.getEntriesByType('navigation')[0].serverTiming[0].description)`,
  },
  {
    name: 'script-file',
    traits: [],
    after: scriptTag('app.js'),
    routes: (page) => ({ 'app.js': () => script(`show('${page.fact()}')`, { 'cache-control': 'max-age=86400' }) }),
  },
  {
    name: 'constant-etag-on-a-hash-like-name',
    traits: [],
    after: scriptTag('app.3f9c1a7e.js'),
    routes: (page) => ({
      'app.3f9c1a7e.js': ({ headers }) =>
        headers['if-none-match'] ? { status: 304 } : script(`show('${page.fact()}')`, { etag: '"v1"' }),
    }),
  },
  {
    name: 'jsonp',
    traits: ['json', 'routable'],
    script: ({ at }) =>
      `document.head.append(Object.assign(document.createElement('script'), { src: '${at}data?callback=draw' }))`,
    routes: (page) => ({ data: () => script(`draw(${JSON.stringify(page.data())})`) }),
  },
  {
    name: 'module-import',
    traits: [],
    after: scriptTag('app.js', 'type="module"'),
    routes: (page) => ({
      'app.js': script("import fact from './fact.js'; show(fact)"),
      'fact.js': () => script(`export default '${page.fact()}'`),
    }),
  },
  {
    name: 'dynamic-import',
    traits: ['routable'],
    script: ({ at }) => `import('${at}fact.js').then((module) => show(module.default))`,
    routes: (page) => ({ 'fact.js': () => script(`export default '${page.fact()}'`) }),
  },
  {
    name: 'json-module',
    traits: ['json', 'routable'],
    script: ({ at }) => `import('${at}data', { with: { type: 'json' } }).then((module) => draw(module.default))`,
    routes: (page) => ({ data: () => json(page.data()) }),
  },
  {
    name: 'css-generated-content',
    traits: [],
    head: stylesheet,
    body: () => '<p id="fact" class="notice"></p>',
    routes: (page) => ({ 'style.css': () => style(`.notice::after { content: "${page.fact()}" }`) }),
  },
  {
    name: 'css-display-in-an-import',
    traits: [],
    facts: STOCK,
    head: stylesheet,
    body: () => `<p id="fact"><span class="some">${STOCK[0]}</span><span class="none">${STOCK[1]}</span></p>`,
    routes: (page) => ({
      'style.css': style('@import "stock.css";'),
      'stock.css': () => style(`.${page.isEdited ? 'some' : 'none'} { display: none }`),
    }),
  },
  {
    name: 'iframe',
    traits: [],
    body: ({ at }) => `<iframe src="${at}frame" width="600" height="300"></iframe>`,
    routes: (page) => ({ frame: () => `<!doctype html><p id="fact">${page.fact()}</p>` }),
  },
  {
    name: 'fetch-in-a-srcdoc',
    traits: ['json'],
    body: ({ at }) =>
      `<p id="fact"></p><iframe hidden srcdoc="<script>fetch('${at}data').then((r) => r.json()).then(parent.draw)</script>"></iframe>`,
    routes: (page) => ({ data: () => json(page.data()) }),
  },
  {
    name: 'message-from-a-sandboxed-frame',
    traits: [],
    head: () => '<script>onmessage = ({ data }) => show(data)</script>',
    body: ({ at }) => `<p id="fact"></p><iframe hidden sandbox="allow-scripts" src="${at}frame"></iframe>`,
    routes: (page) => ({ frame: () => `<script>parent.postMessage('${page.fact()}', '*')</script>` }),
  },
  {
    name: 'refresh-header',
    traits: [],
    headers: ({ at, isEdited }) => isEdited && { refresh: `0; url=${at}second` },
    body: (page) => `<p>${page.edit.facts[0]}</p>`,
    routes: (page) => ({ second: target(page, page.edit.facts[1]) }),
  },
  leading('linked-redirect', [], redirect),
  leading('seed-redirect', ['seed'], redirect),
  leading('meta-refresh', ['seed'], (url) => `<!doctype html><meta http-equiv="refresh" content="0; url=${url}">`),
];
