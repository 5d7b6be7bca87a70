import { links, serve } from '../serve.js';
import { script, style } from './channels/replies.js';
import { lot } from './rounds.js';

const STYLES = `.draft, .offers > :nth-child(3) { display: none }
  .was { text-decoration: line-through }
  .stock::after { content: "In stock" }
  .sold-out::after { content: "Sold out" }`;
const ADD = `const add = () => document.querySelector('main').insertAdjacentHTML('beforeend',
  '<p>This boat is recalled, as <a href="/recall">the notice</a> explains.</p>');`;
const MENU_SCRIPT =
  "document.querySelector('nav').onclick = ({ currentTarget }) => currentTarget.classList.toggle('open');";
const WORDS = 'river bank stone current spring valley flood meadow bridge ferry channel delta reed heron mill'.split(
  ' ',
);

/**
 * How one page differs from the others of its template: by `markup` of its own, or by what the `shared` script makes of
 * it. `shows` is what a render has of it in the Markdown and a reading of the HTML alone lacks. With `renders`,
 * nothing in the HTML tells the odd page from the others, so nobody expects any of them to be parsed.
 */
export const ODDITIES = [
  { name: 'odd-inline-script', markup: `<script>{ ${ADD} add() }</script>`, shows: 'recalled' },
  {
    name: 'odd-data-attribute',
    markup: '<div data-recall></div>',
    shared: () => `${ADD} if (document.querySelector('[data-recall]')) add()`,
    shows: 'recalled',
  },
  {
    name: 'odd-class',
    markup: '<div class="recall"></div>',
    shared: () => `${ADD} if (document.querySelector('.recall')) add()`,
    shows: 'recalled',
  },
  {
    name: 'odd-path',
    shared: (path) => `${ADD} if (location.pathname === '${path}') add()`,
    shows: 'recalled',
    renders: true,
  },
  { name: 'odd-style', markup: '<p><span class="sold-out"></span></p>', shows: 'Sold out' },
];

function boatPage(seed, number, { edition, markup = '' }) {
  const prose = Array.from({ length: 50 }, (_, place) => WORDS[lot(seed, number, place) % WORDS.length]).join(' ');
  const price = 100 + (lot(seed, number) % 800);
  const offers = ['Oars', 'Ropes', 'Anchors', 'Sails'].slice(0, 3 + (lot(seed, number, 'offers') % 2));
  return `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><title>Boat ${number}</title>
    <link rel="stylesheet" href="/site.css"><script defer src="/site.js"></script>
    <nav>${links('/boats/0', '/boats/1')}</nav>
    <main><h1>Boat ${number}</h1><p>A ${prose} &amp; a <em>café</em>, in edition ${edition}.</p>
    <p><span class="was">$${price + 50}</span> $${price} <span class="stock"></span></p>
    <p class="draft">A note for the editors of boat ${number}.</p>
    <ul class="offers">${offers.map((offer) => `<li>${offer} for boat ${number}`).join('')}</ul>
    <table><tr><th>Length<th>Seats<tr><td>${number + 3} m<td>${number + 1}</table>
    <p>See also <a href="${number >> 1}">boat ${number >> 1}</a>.</p>${markup}</main><footer>The boatyard</footer>`;
}

/** Serves pages of one template, drawn on the server. The odd one comes late, when a crawl has learned the template. */
export async function serveTemplate(oddity, seed, count) {
  const editions = Array(count).fill(1);
  const paths = editions.map((_, number) => `/boats/${number}`);
  const odd = count - 1 - (lot(seed, oddity.name) % 2);
  const site = await serve({
    '/site.css': style(STYLES),
    '/site.js': script(MENU_SCRIPT + (oddity.shared?.(paths[odd]) ?? '')),
    ...Object.fromEntries(
      paths.map((path, number) => [
        path,
        () => boatPage(seed, number, { edition: editions[number], markup: number === odd ? oddity.markup : '' }),
      ]),
    ),
  });
  return { site, paths, editions, oddPath: paths[odd] };
}
