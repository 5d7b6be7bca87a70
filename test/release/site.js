// The kept storage holds this site as it was at edition 3. Any edit to editions 1 to 3 would read as a change.
// Its host is made up and reached through a proxy, so that no stored URL holds a port.
export const HOST = 'site.test';
export const SITE = `http://${HOST}`;

export const HEADER = 'X-Member: made-up-header';
export const SESSION = {
  cookies: [
    {
      name: 'session',
      value: 'made-up-cookie',
      domain: HOST,
      path: '/',
      expires: -1,
      httpOnly: true,
      secure: false,
      sameSite: 'Lax',
    },
  ],
  origins: [{ origin: SITE, localStorage: [{ name: 'member', value: 'Robin' }] }],
};

const page = (title, body, links = ['/']) => ({
  body: `<!doctype html><html lang="en"><title>${title}</title><link rel="icon" href="data:,">
<nav>${links.map((link) => `<a href="${link}">${link}</a>`).join(' ')}</nav>
<main><h1>${title}</h1>${body}</main>`,
});

/** Each route is a function of the request. Editions 2, 3 and 4 change the price; edition 2 changes more. */
export function routesOf(edition) {
  const isFirst = edition === 1;
  const price = [19, 24, 29, 35][edition - 1];
  const menu = ['/pricing', '/app', '/members', '/retired', '/old', '/manual.pdf', '/missing', '/admin', '/archive/1'];
  const answers = {
    '/robots.txt': { type: 'text/plain', body: `User-agent: *\nDisallow: /admin\nSitemap: ${SITE}/sitemap.xml\n` },
    '/sitemap.xml': {
      type: 'application/xml',
      body: `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>${SITE}/listed</loc></url></urlset>`,
    },
    '/': page('Kettle shop', '<p>We sell kettles, and mend them too.</p>', isFirst ? menu : [...menu, '/news']),
    '/pricing': page(
      'Pricing',
      `<h2>Plans</h2><p>The copper kettle costs $${price} a month.</p>
<h2>Refunds</h2><p>You may return it under <a href="/archive/terms-${isFirst ? 1 : 2}">our terms</a> for a refund.</p>
<p class="poll">Today the poll favours blend number ${edition}.</p>`,
    ),
    '/app': page(
      'Stock',
      `<p id="stock"></p><script>fetch('/stock.json').then((reply) => reply.json()).then(({ text }) => {
  document.getElementById('stock').textContent = text;
});</script>`,
    ),
    '/stock.json': {
      type: 'application/json',
      body: JSON.stringify({ text: `The whistling teapot is ${isFirst ? 'available' : 'sold out'}.` }),
    },
    '/listed': page('Care', `<p>Descale with vinegar.</p><p>Tip of the day: ${'rest '.repeat(edition)}the lid.</p>`),
    '/retired': isFirst ? page('Samovar', '<p>The samovar serves twelve guests.</p>') : { status: 410 },
    '/old': { status: 301, headers: { location: '/pricing' } },
    '/manual.pdf': { type: 'application/pdf', body: '%PDF-1.4' },
    '/news': page('News', '<p>Our workshop has moved to the harbour.</p>', ['/', '/later']),
    '/later': page('Opening', '<p>The opening party is in spring.</p>'),
  };
  const members = page(
    'Members',
    `<p id="greeting"></p><script>
  document.getElementById('greeting').textContent = 'Your discount is ready, ' + localStorage.member + '.';
</script>`,
  );
  return {
    ...Object.fromEntries(Object.entries(answers).map(([path, answer]) => [path, () => answer])),
    '/members': ({ headers }) =>
      headers.cookie === 'session=made-up-cookie' && headers['x-member'] === 'made-up-header'
        ? members
        : { status: 401 },
  };
}
