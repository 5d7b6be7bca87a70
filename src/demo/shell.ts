/** What the app is told for each route: the page, if there is one, and everything that differs at each load. */
export interface RouteData {
  readonly page: { readonly title: string; readonly body: string } | null;
  readonly featured: { readonly path: string; readonly title: string };
  readonly popular: readonly { readonly path: string; readonly title: string }[];
  readonly ad: string;
  readonly views: number;
}

/** The single-page app. Runs in the browser, and may use nothing from outside this function. */
function app(): void {
  const fill = (selector: string, html: string): void => {
    (document.querySelector(selector) as Element).innerHTML = html;
  };
  const link = ({ path, title }: RouteData['featured']): string => `<a href="${path}">${title}</a>`;
  const render = async (): Promise<void> => {
    fill('main', '<p class="spinner">Loading…</p>');
    const reply = await fetch(`/api/route?path=${encodeURIComponent(location.pathname)}`);
    const { page, featured, popular, ad, views } = (await reply.json()) as RouteData;
    document.title = `${page?.title ?? 'Not found'} · Millrace`;
    fill('#featured', `Today: ${link(featured)}`);
    fill('#picks', `<h3>Popular now</h3><ul>${popular.map((pick) => `<li>${link(pick)}</li>`).join('')}</ul>`);
    const banner = `<div class="slot"><small>Advertisement</small><p>${ad}</p></div>`;
    fill(
      'main',
      page
        ? `<h1>${page.title}</h1><p class="meta">${views.toLocaleString('en')} views</p>${page.body}${banner}`
        : '<h1>Page not found</h1>',
    );
  };
  document.addEventListener('click', (event) => {
    const anchor = (event.target as Element).closest('a');
    if (!anchor) return;
    event.preventDefault();
    history.pushState(null, '', anchor.href);
    void render();
  });
  addEventListener('popstate', render);
  void render();
}

export const APP_SCRIPT: string = `(${app})();`;

export const SHELL: string = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Millrace</title>
<link rel="icon" href="data:,">
<style>
  body { margin: 0; font: 17px/1.55 system-ui, sans-serif; color: #1d2b30; background: #f7f5ef }
  a { color: #0b6675 }
  header, footer { display: flex; flex-wrap: wrap; gap: 1.5rem; padding: 1rem 2rem; background: #12343b; color: #cfe3e6 }
  header a, footer a { color: #fff; text-decoration: none }
  nav { display: flex; flex: 1; flex-wrap: wrap; gap: 1.25rem }
  #featured { margin-left: auto }
  .columns { display: flex; flex-wrap: wrap; gap: 3rem; max-width: 62rem; min-height: 76vh; margin: auto; padding: 1rem 2rem }
  main { flex: 3 1 24rem }
  #picks { flex: 1 1 12rem; padding-top: 1.5rem }
  table { border-collapse: collapse }
  th, td { padding: .4rem 2rem .4rem 0; border-bottom: 1px solid #d5d2c6; text-align: left }
  .meta, small { color: #66777c }
  .slot { margin-top: 2rem; padding: .75rem 1rem 0; border: 1px dashed #c9a227; background: #fff8dc }
</style>
<header>
  <a href="/"><b>≈ Millrace</b></a>
  <nav><a href="/gear">Gear</a><a href="/routes">Routes</a><a href="/guides">Guides</a><a href="/levels">River levels</a><a href="/hire">Hire</a><span id="featured"></span></nav>
</header>
<div class="columns"><main></main><div id="picks"></div></div>
<footer><a href="/shipping">Shipping</a><a href="/returns">Returns</a><a href="/about">About</a></footer>
<script src="/app.js"></script>
</html>`;
