// A small single-page app to try freshet on. The tutorial and the recipes use it. It listens on this machine alone.
//   node examples/practice-site.js 8040
//   curl localhost:8040/edit -d 'old=30 days' -d 'new=14 days'   replaces words on every page, and in the PDF
//   curl localhost:8040/hire -d 'title=Data engineer'            posts a job
//   curl localhost:8040/chat                                     prints what "--slack http://localhost:8040/chat" sent
//   curl localhost:8040/expire -X POST                           ends every sign-in
//   curl localhost:8040/reset -X POST                            undoes all of that
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const job = (title) => `<li><h2>${title}</h2><p>Full time, in our workshop or from home.</p></li>`;
const product = (name, price) => `<li><h2>${name}</h2><p>${price}</p><p>In stock</p></li>`;

/** Each page's title, then its body. The PDF has a line of text for each further entry. */
const PAGES = {
  '/': ['Kettle & Co', '<p>We make kettles and teapots by hand.</p><p>Read our <a href="/drafts">drafts</a>.</p>'],
  '/shop': [
    'Shop',
    `<ul>${product('Copper kettle', '$40')}${product('Clay teapot', '$25')}${product('Tea tray', '$19')}</ul>`,
    '<button type="button" data-to="/outlet">See the outlet</button>',
  ],
  '/jobs': ['Jobs', `<ul>${['Coppersmith', 'Potter', 'Bookkeeper'].map(job).join('')}</ul>`],
  '/terms': [
    'Terms',
    '<h2>Delivery</h2><p>We ship within two working days.</p>',
    '<h2>Returns</h2><p>You may return an unused item within 30 days for a full refund.</p>',
    '<h2>Warranty</h2><p>See the <a href="/warranty.pdf">warranty</a>.</p>',
  ],
  '/warranty.pdf': ['Warranty', 'We repair any kettle free of charge for five years.'],
  '/outlet': ['Outlet', '<p>Dented kettles that boil just as well.</p>'],
  '/drafts': ['Drafts', '<p>robots.txt asks crawlers to keep out of this page.</p>'],
  '/orders': ['Your orders', '<p>Order 1017, one copper kettle, is being packed.</p>'],
};
const ADS = ['Loose tea, by the pound.', 'Biscuits that survive a dunking.', 'Descale in ten minutes.'];

/** Runs in the browser. The server sends an empty shell, and this draws each page. */
function app() {
  const draw = async () => {
    const { title, body, ad } = await (await fetch(`/api${location.pathname}`)).json();
    document.title = title;
    document.querySelector('main').innerHTML = `<h1>${title}</h1>${body}`;
    document.querySelector('aside').innerHTML = `<small>Advertisement</small><p>${ad}</p>`;
  };
  document.addEventListener('click', (event) => {
    const path = event.target.dataset.to ?? event.target.getAttribute('href');
    if (!path || path.endsWith('.pdf')) return;
    event.preventDefault();
    history.pushState(null, '', path);
    draw();
  });
  addEventListener('popstate', draw);
  draw();
}

const HEAD = `<!doctype html><html lang="en"><link rel="icon" href="data:,">
<style>body { max-width: 40rem; margin: 2rem auto; font: 18px/1.5 system-ui } aside { background: #fff8dc }</style>`;
const SHELL = `${HEAD}
<nav><a href="/">Home</a> <a href="/shop">Shop</a> <a href="/jobs">Jobs</a> <a href="/terms">Terms</a></nav>
<main></main><aside></aside><script>(${app})()</script>`;
const SIGN_IN = `${HEAD}<title>Sign in</title><h1>Sign in</h1><form method="post" action="/login">
<label>User <input id="user" name="user"></label>
<label>Password <input id="password" name="password" type="password"></label> <button>Sign in</button></form>`;

function pdf([title, ...lines]) {
  const show = (line) => `<${Buffer.from(line, 'latin1').toString('hex')}> Tj 0 -30 Td`;
  const drawing = `BT 72 770 Td /F 20 Tf ${show(title)} /F 11 Tf ${lines.map(show).join(' ')} ET`;
  const font = '/Font << /F << /Subtype /Type1 /BaseFont /Helvetica >> >>';
  let file = '%PDF-1.4\n';
  const offsets = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Count 1 /Kids [3 0 R] >>',
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << ${font} >> /Contents 4 0 R >>`,
    `<< /Length ${drawing.length} >>\nstream\n${drawing}\nendstream`,
  ].map((object, index) => {
    const offset = `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return offset;
  });
  const trailer = `trailer\n<< /Size 5 /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
  return `${file}xref\n0 5\n0000000000 65535 f \n${offsets.join('')}${trailer}`;
}

const fresh = () => ({ pages: structuredClone(PAGES), chat: [], session: randomUUID(), loads: 0 });
let site = fresh();

const plain = (line, status = 200) => [status, { 'content-type': 'text/plain; charset=utf-8' }, `${line}\n`];
const html = (body) => [200, { 'content-type': 'text/html; charset=utf-8' }, body];
const escaped = (words) => words.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

function get(path, cookie = '') {
  if (path === '/robots.txt') return plain('User-agent: *\nDisallow: /drafts');
  if (path === '/chat') return plain(site.chat.join('\n') || 'No messages.');
  if (path === '/login') return html(SIGN_IN);
  if (path.endsWith('/orders') && !cookie.includes(site.session)) return [302, { location: '/login' }];
  const page = site.pages[path.replace(/^\/api/, '')];
  if (!page) return plain('Not found.', 404);
  if (path.endsWith('.pdf')) return [200, { 'content-type': 'application/pdf' }, pdf(page)];
  if (!path.startsWith('/api/')) return html(SHELL);
  const data = { title: page[0], body: page.slice(1).join(''), ad: ADS[site.loads++ % ADS.length] };
  return [200, { 'content-type': 'application/json' }, JSON.stringify(data)];
}

function edit(old, replacement) {
  const paths = Object.keys(site.pages).filter((path) => old && site.pages[path].some((part) => part.includes(old)));
  for (const path of paths) site.pages[path] = site.pages[path].map((part) => part.split(old).join(replacement));
  return paths.length > 0 ? plain(`Edited ${paths.join(', ')}.`) : plain(`No page says "${old}".`, 404);
}

function post(path, body) {
  const field = (name) => new URLSearchParams(body).get(name) ?? '';
  switch (path) {
    case '/edit':
      return edit(field('old'), escaped(field('new')));
    case '/hire':
      site.pages['/jobs'][1] = site.pages['/jobs'][1].split('</ul>').join(`${job(escaped(field('title')))}</ul>`);
      return plain('Edited /jobs.');
    case '/chat':
      site.chat.push(JSON.parse(body).text);
      return plain('ok');
    case '/login':
      if (field('user') !== 'ann' || field('password') !== 'oolong-4-two') return html(SIGN_IN);
      return [303, { location: '/orders', 'set-cookie': `session=${site.session}; HttpOnly` }];
    case '/expire':
      site.session = randomUUID();
      return plain('Everyone is signed out.');
    case '/reset':
      site = fresh();
      return plain('The site is as it was.');
    default:
      return plain('Not found.', 404);
  }
}

async function answer(request) {
  const [path] = request.url.split('?');
  return request.method === 'POST' ? post(path, await text(request)) : get(path, request.headers.cookie);
}

function giveUp(message) {
  console.error(message);
  process.exit(1);
}

const port = Number(process.argv[2] ?? 8040);
if (!Number.isInteger(port) || port < 1 || port > 65535) giveUp('The port must be a number from 1 to 65535.');
createServer(async (request, response) => {
  const [status, headers, body] = await answer(request).catch((error) => plain(error.message, 400));
  response.writeHead(status, headers).end(body);
})
  .on('error', ({ code }) => giveUp(`Cannot listen on port ${port} (${code}); give another one.`))
  .listen(port, '127.0.0.1', () => console.log(`The practice site is at http://localhost:${port}/`));
