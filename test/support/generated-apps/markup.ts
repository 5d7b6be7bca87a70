import { links } from '../serve.js';

const START = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">';
const EMPTY_FACT = '<p id="fact"></p>';

/** What the channels' scripts call. `draw` shows a reply's text, and takes its `ref` for a path, a sentence or an id. */
const HELPERS = `var query = () => '';
  var get = (url, options) => fetch(url + query(), options).then((r) => r.json());
  var getText = (url) => fetch(url + query()).then((r) => r.text());
  var show = (text) => { document.querySelector('#fact').textContent = text };
  var draw = ({ text, ref = '' }) =>
    ref.startsWith('/') ? get(ref).then(draw) : show(ref.includes(' ') ? text + ' ' + ref : text);`;

const scriptOf = (page) =>
  [`query = () => ${page.noise.query ?? "''"}`, page.noise.script?.(page.at), page.channel.script?.(page)]
    .filter(Boolean)
    .join(';\n');

const contentOf = (page, body) => `<h1>${page.title}</h1><p>${page.intro}</p>${body}`;

/** A page as a document of its own. */
export function documentOf(page, request) {
  const { channel, noise } = page;
  return {
    headers: { ...noise.headers?.(), ...channel.headers?.(page) },
    body: `${START}<title>${page.title}</title><script>${HELPERS}</script>${noise.head?.() ?? ''}${channel.head?.(page) ?? ''}
      <main>${contentOf(page, channel.body?.(page, request) ?? EMPTY_FACT)}</main>${noise.after?.() ?? ''}
      <script>${scriptOf(page)}</script>${channel.after?.(page) ?? ''}`,
  };
}

/** One document that shows any of the pages, and follows the history from one to another. */
export function appOf(pages, { noise }) {
  const routes = pages.map(
    (page) => `'${page.path}': () => {
      document.title = '${page.title}';
      document.querySelector('main').innerHTML = '${contentOf(page, EMPTY_FACT)}';
      document.querySelector('aside').textContent = '';
      ${scriptOf(page)}
    }`,
  );
  return {
    headers: noise.headers?.(),
    body: `${START}${noise.head?.() ?? ''}<main></main><aside class="ad"></aside>${noise.after?.() ?? ''}
      <script>${HELPERS} const routes = { ${routes} }; onpopstate = () => routes[location.pathname](); onpopstate()</script>`,
  };
}

/** The home page links to the others only once it has stored all that they may read. */
export function homeOf(pages) {
  const stores = pages.flatMap((page) => page.channel.onHome?.(page) ?? []);
  const content = `<h1>Shops</h1><p>These are all the shops along the river.</p>${links(...pages.map(({ path }) => path))}`;
  return `${START}<title>Shops</title><main></main><script>${HELPERS}
    Promise.all([${stores}]).then(() => { document.querySelector('main').innerHTML = '${content}' })</script>`;
}
