import { isDeepStrictEqual } from 'node:util';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { Control } from '../engine/control.js';
import { checkRule } from '../model/check-settings.js';
import { FreshetError } from '../model/errors.js';
import type { Rule } from '../model/rules.js';
import { hasCrawl } from '../queries/queries.js';
import type { ViewThread } from '../queries/thread.js';
import { addRule, readRules, removeRule } from '../settings/rules.js';
import type { Answers } from './answers.js';
import { bodyOf, queryOf, SCHEMAS } from './requests.js';
import type { Screenshots } from './screenshots.js';

export interface Backend {
  readonly storage: string;
  readonly control: Control;
  readonly views: ViewThread;
  /** A second thread, so that slow queries and users' patterns do not hold up the quick ones. */
  readonly slowViews: ViewThread;
  readonly screenshots: Screenshots;
}

const ACCEPTED = 202;

function ruleOf(given: object): Rule {
  if (Object.keys(given).length < 2)
    throw new FreshetError('usage', 'A rule needs something to do besides its "match".');
  return checkRule(given, (name) => `"${name}"`);
}

export function apiOf({ storage, control, views, slowViews, screenshots }: Backend): Hono {
  const api = new Hono();

  api.get('/overview', async (c) => {
    const { since } = queryOf(c, SCHEMAS.overview);
    const crawl = hasCrawl(storage) ? await views.ask('overview', Date.now() - since) : null;
    return c.json({ isRunning: control.isRunning, problem: control.problem, crawl } satisfies Answers['overview']);
  });
  api.get('/status', async (c) => c.json(await views.ask('status')));
  api.get('/pages', async (c) => c.json(await views.ask('pages', queryOf(c, SCHEMAS.pages))));
  api.get('/changes', async (c) => c.json(await views.ask('changes', queryOf(c, SCHEMAS.changes))));
  api.get('/search', async (c) => {
    const { q, limit } = queryOf(c, SCHEMAS.search);
    return c.json({ results: await views.ask('search', q, limit) });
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

  api.post('/sites', async (c) => {
    const { url, ...settings } = await bodyOf(c, SCHEMAS.site);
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
    return c.json(await screenshots.take(page.url));
  });

  api.get('/rules', (c) => c.json({ rules: readRules(storage) }));
  api.post('/rules', async (c) => {
    const rule = ruleOf(await bodyOf(c, SCHEMAS.rule));
    const known = readRules(storage).length;
    addRule(storage, rule, queryOf(c, SCHEMAS.place).number);
    const rules = readRules(storage);
    const isNew = rules.length > known;
    return c.json({ rules, isNew }, isNew ? 201 : 200);
  });
  // A rule is deleted by its value, since the numbers shift when someone else removes one.
  api.delete('/rules', async (c) => {
    const rule = await bodyOf(c, SCHEMAS.rule);
    const index = readRules(storage).findIndex((other) => isDeepStrictEqual(other, rule));
    if (index < 0) throw new HTTPException(404, { message: 'There is no such rule.' });
    removeRule(storage, index + 1);
    return c.json({ rules: readRules(storage) });
  });
  api.post('/rules/suggest', async (c) => {
    const { url, hunk } = await bodyOf(c, SCHEMAS.hunk);
    return c.json(await views.ask('suggestions', url, hunk));
  });
  api.post('/rules/preview', async (c) => {
    const { url, rule } = await bodyOf(c, SCHEMAS.preview);
    return c.json(await slowViews.ask('preview', url, ruleOf(rule)));
  });
  return api;
}
