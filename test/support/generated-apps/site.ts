import { serve } from '../serve.js';
import { appOf, documentOf, homeOf } from './markup.js';

async function servePages(pages, documentFor) {
  const routes = { '/': homeOf(pages) };
  for (const page of pages) {
    const own = {
      '': (request) => documentFor(page, request),
      ...page.noise.routes,
      ...page.edit.routes,
      ...page.channel.routes?.(page),
    };
    for (const [path, route] of Object.entries(own)) routes[path ? page.at + path : page.path] = route;
  }
  const site = await serve(routes);
  site.server.on('upgrade', (request, socket) => {
    const page = pages.find(({ at }) => at === request.url);
    page.channel.upgrade(page, request, socket);
  });
  return site;
}

/** Serves each page as a document of its own, and a home page that links to them. */
export const serveAsDocuments = (pages) => servePages(pages, documentOf);

/** Serves the pages as the routes of one app. */
export const serveAsApp = (pages) => servePages(pages, (page) => appOf(pages, page));
