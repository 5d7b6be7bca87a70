import { expect, onTestFinished, test } from 'vitest';
import { dashboard } from '../support/dashboard.js';
import { tempFolder } from '../support/folder.js';
import { reverseProxy } from '../support/reverse-proxy.js';
import { serve } from '../support/serve.js';

const TOKEN = 'a-token-of-some-length';

async function proxied(target, options) {
  const proxy = await reverseProxy(target, options);
  onTestFinished(proxy.close);
  const post = async (path, body, headers) => {
    const own = { 'content-type': 'application/json', authorization: `Bearer ${TOKEN}`, origin: proxy.origin };
    const reply = await fetch(proxy.url + path, {
      method: 'POST',
      headers: { ...own, ...headers },
      body: JSON.stringify(body),
    });
    return reply.status;
  };
  return { ...proxy, post };
}

test('with a token, the dashboard works behind a proxy, whatever its prefix and its Host', async () => {
  const site = await serve({});
  const { url } = await dashboard(['serve', '--storage', tempFolder(), '--token', TOKEN]);
  for (const options of [{}, { prefix: '/tools/freshet/' }, { prefix: '/f/', keepsHost: false }]) {
    const proxy = await proxied(url, options);
    const html = await (await fetch(proxy.url)).text();
    const assets = [...html.matchAll(/(?:src|href)="(?!data:)([^"]+)"/g)].map(([, path]) => new URL(path, proxy.url));
    expect(assets.length).toBeGreaterThan(1);
    for (const asset of assets) expect((await fetch(asset)).status, asset.href).toBe(200);

    const name = `../a/b ${proxy.origin}`;
    expect(await proxy.post('api/watches?start=false', { name, seeds: site.url })).toBe(201);
    const pause = `api/watch/pause?${new URLSearchParams({ name })}`;
    expect(await proxy.post(pause, {})).toBe(200);
    expect(await proxy.post(pause, {}, { authorization: '' })).toBe(401);
    expect(await proxy.post(pause, {}, { origin: site.url })).toBe(403);
  }
});

test('without a token, a proxy that rewrites Host lets no page change anything', async () => {
  const { url } = await dashboard(['serve', '--storage', tempFolder()]);
  const proxy = await proxied(url, { keepsHost: false });
  expect(await proxy.post('api/pause', {}, { 'sec-fetch-site': 'same-origin' })).toBe(403);
});
