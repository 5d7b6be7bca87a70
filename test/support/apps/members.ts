import { text } from 'node:stream/consumers';
import { json, page, redirect, serve } from '../serve.js';

export const [USER, PASSWORD] = ['ann@shop.test', 'c0rrect h&rse'];

/** Its id makes a step that selects a region fail at once. */
const FORM = page(
  'Sign in',
  '<form id="region" method="post" action="/login"><input id="user" name="user"><input id="password" name="password" type="password"><button>Sign in</button></form>',
);

/** Its choices are kept in local storage, and "Yearly" is a toggle, so state left by an earlier load would show. */
export const pricesPage = (europe = 10) =>
  page(
    'Prices',
    `<p>Our plans are billed in advance.</p><select id="region"><option>America</option><option>Europe</option></select>
    <button id="term">Yearly</button> <a href="/nowhere" id="dead" rel="nofollow">Terms</a><p id="price"></p><script>
    const draw = () => { price.textContent = 'The plan costs ' + (region.value === 'Europe' ? ${europe} : 12) * (localStorage.yearly ? 10 : 1) + ' in ' + region.value; };
    region.onchange = draw; term.onclick = () => { localStorage.yearly = localStorage.yearly ? '' : 'yes'; draw(); }; draw();</script>`,
  );

/** A site behind a form, which shows the user's name and keeps it in a cookie. */
export async function serveMembers() {
  const state = { session: 1, tries: 0, isDown: false };
  const guarded = (body, wall) => (request) =>
    request.headers.cookie?.includes(`session=s${state.session}`) ? body : wall;
  const site = await serve({
    '/': guarded(
      page('Account', `<p class="account">You are signed in as ${USER}.</p><a href="/prices">Prices</a>`),
      redirect('/login'),
    ),
    '/prices': guarded(pricesPage().replace('href="/nowhere"', ''), FORM),
    '/account.json': guarded(json({ plan: 'Team', owner: USER }), redirect('/login')),
    '/login': async (request) => {
      if (request.method !== 'POST') return FORM;
      if (state.isDown) return { status: 503, body: page('Down') };
      state.tries++;
      const form = new URLSearchParams(await text(request));
      if (form.get('user') !== USER || form.get('password') !== PASSWORD) return FORM;
      const cookies = [`session=s${state.session}`, `who=${encodeURIComponent(USER)}`];
      return { status: 303, headers: { location: '/', 'set-cookie': cookies } };
    },
  });
  const steps = [
    { fill: '#user', with: `\${SHOP_USER}` },
    { fill: '#password', with: `\${SHOP_PASSWORD}` },
    { click: 'button' },
  ];
  return { ...site, state, signIn: { url: `${site.url}/login`, steps } };
}
