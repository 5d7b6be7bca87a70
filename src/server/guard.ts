import { createHash, timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { HTTPException } from 'hono/http-exception';

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(hostname);
}

const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest();

/**
 * Keeps other sites' pages from using the server through the user's browser.
 * Without a token only loopback host names are served, which defeats DNS rebinding.
 */
export function sameOriginOnly(hasToken: boolean): MiddlewareHandler {
  return async ({ req }, next) => {
    const [host = '', origin, site] = ['host', 'origin', 'sec-fetch-site'].map((name) => req.header(name));
    const own = URL.parse(`http://${host}`);
    if (own?.username !== '' || (!hasToken && !isLoopback(own.hostname)))
      throw new HTTPException(403, { message: 'This host name is not served; use localhost, or set a token.' });
    const isLinkFollowed = req.method === 'GET' && req.path === '/';
    const from = URL.parse(origin ?? '')?.host;
    // A reverse proxy may put its own Host in. The browser, or else the proxy, then tells where the page came from.
    const [forwarded] = req.header('x-forwarded-host')?.split(',') ?? [];
    const isProxied = hasToken && from !== undefined && (site === 'same-origin' || from === forwarded?.trim());
    const isForeign =
      origin === undefined ? /-site$/.test(site ?? '') && !isLinkFollowed : from !== own.host && !isProxied;
    if (isForeign) throw new HTTPException(403, { message: "Requests from another site's pages are refused." });
    await next();
  };
}

/** Hono's `bearerAuth` would answer 400 to tokens with punctuation, which freshet accepts. */
export function tokenOnly(token: string): MiddlewareHandler {
  return async (context, next) => {
    const given = /^bearer +(.*)$/i.exec(context.req.header('authorization') ?? '')?.[1] ?? '';
    if (timingSafeEqual(digestOf(given), digestOf(token))) return next();
    context.header('www-authenticate', 'Bearer');
    throw new HTTPException(401, { message: 'This server needs its token, as "Authorization: Bearer TOKEN".' });
  };
}
