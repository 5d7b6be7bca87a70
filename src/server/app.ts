import { readdirSync, readFileSync } from 'node:fs';
import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import { getMimeType } from 'hono/utils/mime';
import { FreshetError, messageOf } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { VERSION } from '../model/product.js';
import { hasCrawl } from '../queries/queries.js';
import { apiOf } from './api.js';
import type { Backend } from './backend.js';
import { sameOriginOnly, tokenOnly } from './guard.js';
import { metricsOf } from './metrics.js';

const DASHBOARD = new URL('../dashboard/', import.meta.url);
const SELF = ["'self'"];
const NONE = ["'none'"];
/** Even if crawled text ever became markup, it could neither run nor load anything. */
const POLICY = {
  defaultSrc: NONE,
  scriptSrc: SELF,
  styleSrc: SELF,
  connectSrc: SELF,
  imgSrc: [...SELF, 'data:'],
  baseUri: NONE,
  formAction: NONE,
  frameAncestors: NONE,
};

export function appOf(backend: Backend, token: string | undefined): Hono {
  const { storage, control, views, slowViews } = backend;
  const app = new Hono();
  app.use(secureHeaders({ contentSecurityPolicy: POLICY, strictTransportSecurity: false, xFrameOptions: 'DENY' }));
  app.use(sameOriginOnly(token !== undefined));
  app.onError(answerError);
  app.notFound((c) => c.json({ error: `There is no route for ${c.req.method} ${c.req.path.slice(0, 200)}.` }, 404));

  // These routes serve no crawl data, so they need no token.
  app.on('GET', ['/health', '/healthz'], (c) => c.json({ status: 'ok', version: VERSION }));
  for (const name of readdirSync(DASHBOARD)) {
    const body = readFileSync(new URL(name, DASHBOARD));
    const headers = { 'content-type': getMimeType(name) ?? 'text/plain', 'cache-control': 'no-cache' };
    app.get(name === 'index.html' ? '/' : `/${name}`, (c) => c.body(body, 200, headers));
  }

  if (token !== undefined) app.use(tokenOnly(token));
  app.use(async (c, next) => {
    c.header('cache-control', 'no-store');
    if (views.backlog + slowViews.backlog >= LIMITS.waitingQueries)
      throw new HTTPException(429, { message: `${LIMITS.waitingQueries} queries are waiting; try again in a moment.` });
    await next();
  });
  app.get('/metrics', async (c) => {
    const crawl = hasCrawl(storage) ? await views.ask('totals') : null;
    // A damaged settings file must not take the storage's own series with it.
    const watches = await views
      .ask('watches')
      .catch((error) => (error instanceof FreshetError ? [] : Promise.reject(error)));
    const text = metricsOf(crawl, watches, control.isRunning);
    return c.body(text, 200, { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' });
  });
  return app.route('/api', apiOf(backend));
}

function answerError(error: Error, c: Context): Response {
  if (error instanceof HTTPException) return c.json({ error: error.message }, error.status);
  if (!(error instanceof FreshetError)) return c.json({ error: `Unexpected error: ${messageOf(error)}` }, 500);
  return c.json({ error: error.message }, error.kind === 'usage' ? 400 : c.req.method === 'GET' ? 404 : 409);
}
