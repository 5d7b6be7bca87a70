import { Hono } from 'hono';
import { FreshetError } from '../model/errors.js';
import { hasCrawl } from '../queries/queries.js';
import { markAsRead } from '../queries/unread.js';
import { settingsIn } from '../settings/page-settings.js';
import type { Answers } from './answers.js';
import { ACCEPTED, type Backend } from './backend.js';
import { bodyOf, queryOf, SCHEMAS } from './requests.js';
import { ruleRoutes } from './rule-routes.js';
import { refuseNewSteps } from './steps-guard.js';
import { watchRoutes } from './watch-routes.js';

export function apiOf(backend: Backend): Hono {
  const { storage, control, views, slowViews, livePages } = backend;
  const api = new Hono();

  api.get('/overview', async (c) => {
    const { since } = queryOf(c, SCHEMAS.overview);
    const crawl = hasCrawl(storage) ? await views.ask('overview', Date.now() - since) : null;
    return c.json({ isRunning: control.isRunning, problem: control.problem, crawl } satisfies Answers['overview']);
  });
  api.get('/status', async (c) => c.json(await views.ask('status', queryOf(c, SCHEMAS.status).watch)));
  api.get('/pages', async (c) => c.json(await views.ask('pages', queryOf(c, SCHEMAS.pages))));
  api.get('/changes', async (c) => c.json(await views.ask('changes', queryOf(c, SCHEMAS.changes))));
  api.get('/search', async (c) => {
    const { q, limit, watch } = queryOf(c, SCHEMAS.search);
    return c.json({ results: await views.ask('search', q, limit, watch) });
  });
  api.get('/page', async (c) => {
    const { url, version } = queryOf(c, SCHEMAS.page);
    return c.json(await views.ask('page', url, version));
  });
  api.get('/diff', async (c) => {
    const { url, ...range } = queryOf(c, SCHEMAS.diff);
    return c.json(await views.ask('diff', url, range));
  });
  api.get('/prices', async (c) => c.json(await slowViews.ask('prices', queryOf(c, SCHEMAS.url).url)));
  api.get('/why', async (c) => c.json(await slowViews.ask('why', queryOf(c, SCHEMAS.url).url)));
  api.get('/queue', async (c) => c.json(await slowViews.ask('queue', queryOf(c, SCHEMAS.list).limit)));
  api.get('/graph', async (c) => c.json(await views.ask('graph', queryOf(c, SCHEMAS.list).limit)));

  api.post('/changes/read', async (c) => {
    const { url, at, until = Date.now(), watch } = await bodyOf(c, SCHEMAS.reading);
    markAsRead(storage, url === undefined || at === undefined ? { until, watch } : { url, at });
    return c.json({});
  });
  api.post('/conditions/preview', async (c) =>
    c.json(await slowViews.ask('conditions', await bodyOf(c, SCHEMAS.conditions))),
  );
  api.post('/sites', async (c) => {
    const { url, ...settings } = await bodyOf(c, SCHEMAS.site);
    if (!backend.hasToken) refuseNewSteps({ seeds: url }, settingsIn(backend.storage));
    await control.addSite(url, settings);
    return c.json({}, ACCEPTED);
  });
  api.post('/visit', async (c) => {
    await control.visitNow((await bodyOf(c, SCHEMAS.url)).url);
    return c.json({}, ACCEPTED);
  });
  api.post('/pause', (c) => control.pause().then(() => c.json({}, ACCEPTED)));
  api.post('/resume', (c) => control.resume().then(() => c.json({}, ACCEPTED)));
  api.post('/screenshot', async (c) => {
    const page = await views.ask('page', (await bodyOf(c, SCHEMAS.url)).url, undefined);
    if (page.state !== 'ok') throw new FreshetError('usage', `${page.url} is not a stored page: ${page.reason}.`);
    return c.json(await livePages.screenshot(page.url));
  });

  return api.route('/', watchRoutes(backend)).route('/', ruleRoutes(backend));
}
