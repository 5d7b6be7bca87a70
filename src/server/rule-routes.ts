import { isDeepStrictEqual } from 'node:util';
import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { checkRule } from '../model/check-settings.js';
import { FreshetError } from '../model/errors.js';
import type { Rule } from '../model/rules.js';
import { readTypedUrl } from '../model/url.js';
import { ignoredRegions, restoreRegion } from '../settings/ignored-regions.js';
import { addRule, readRules, removeRule, rulesByWatch } from '../settings/rules.js';
import { watchFor } from '../settings/stored-watches.js';
import type { Answers } from './answers.js';
import { type Backend, CREATED } from './backend.js';
import { bodyOf, queryOf, SCHEMAS } from './requests.js';
import { refuseNewSteps } from './steps-guard.js';

function ruleOf(given: object): Rule {
  if (Object.keys(given).length < 2)
    throw new FreshetError('usage', 'A rule needs something to do besides its "match".');
  return checkRule(given, (name) => `"${name}"`);
}

export function ruleRoutes({ storage, hasToken, views, slowViews }: Backend): Hono {
  const api = new Hono();

  const readerOf = (typed: string): [watch: string, url: string] => {
    const [{ url }] = readTypedUrl(typed);
    return [watchFor(storage, url), url];
  };
  /** The watch that is named, or else the one that reads the page that is. Undefined stands for `default`. */
  const watchOf = (c: Context): string | undefined => {
    const { watch, url } = queryOf(c, SCHEMAS.ruleOwner);
    return watch ?? (url && readerOf(url)[0]);
  };
  const answerFor = (watch: string | undefined): Answers['rules'] => ({ watch, rules: readRules(storage, watch) });

  api.get('/rules', (c) => c.json(answerFor(watchOf(c))));
  api.get('/rules/all', (c) => c.json({ watches: rulesByWatch(storage) }));
  api.post('/rules', async (c) => {
    const [rule, watch] = [ruleOf(await bodyOf(c, SCHEMAS.rule)), watchOf(c)];
    const known = readRules(storage, watch);
    if (!hasToken) refuseNewSteps({ rules: [rule] }, { rules: known });
    addRule(storage, rule, queryOf(c, SCHEMAS.place).number, watch);
    const answer = answerFor(watch);
    const isNew = answer.rules.length > known.length;
    return c.json({ ...answer, isNew }, isNew ? CREATED : 200);
  });
  // A rule is deleted by its value, since the numbers shift when someone else removes one.
  api.delete('/rules', async (c) => {
    const [rule, watch] = [await bodyOf(c, SCHEMAS.rule), watchOf(c)];
    const index = readRules(storage, watch).findIndex((other) => isDeepStrictEqual(other, rule));
    if (index < 0) throw new HTTPException(404, { message: 'There is no such rule.' });
    removeRule(storage, index + 1, watch);
    return c.json(answerFor(watch));
  });
  api.post('/rules/suggest', async (c) => {
    const { url, hunk } = await bodyOf(c, SCHEMAS.hunk);
    return c.json(await views.ask('suggestions', url, hunk));
  });
  api.post('/rules/preview', async (c) => {
    const { url, rule } = await bodyOf(c, SCHEMAS.preview);
    return c.json(await slowViews.ask('preview', url, ruleOf(rule)));
  });

  api.get('/ignored', (c) => {
    const [watch, url] = readerOf(queryOf(c, SCHEMAS.url).url);
    return c.json({ watch, regions: ignoredRegions(storage, watch, url) } satisfies Answers['ignored']);
  });
  api.delete('/ignored', async (c) => {
    const { url: typed, selector } = await bodyOf(c, SCHEMAS.region);
    const [watch, url] = readerOf(typed);
    if (!ignoredRegions(storage, watch, url).some((region) => region.selector === selector))
      throw new HTTPException(404, { message: 'No rule ignores that selector on this page.' });
    return c.json({ watch, before: restoreRegion(storage, watch, url, selector) } satisfies Answers['DELETE ignored']);
  });
  return api;
}
