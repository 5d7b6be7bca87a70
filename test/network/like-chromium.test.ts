import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { get } from 'node:http';
import { constants, createSecureServer } from 'node:http2';
import { createServer as createHttpsServer } from 'node:https';
import { createServer as createTcpServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { launch, openContext } from '../../src/browser/launch.js';
import { NO_SESSION } from '../../src/model/access.js';
import { Gateway } from '../../src/network/gateway.js';
import { HttpClient } from '../../src/network/http.js';
import { Network } from '../../src/network/network.js';
import { Proxies } from '../../src/network/proxies.js';
import { certificate } from '../support/certificates.js';
import { lacks } from '../support/cli.js';
import { proxyFor } from '../support/proxy.js';
import { serve } from '../support/serve.js';

afterEach(() => void vi.unstubAllEnvs());

function clientWith(access = {}) {
  const network = new Network({ access: () => ({ sites: {}, session: NO_SESSION, ...access }), keep() {} }, true);
  const http = new HttpClient(network, 'en', new AbortController().signal);
  onTestFinished(() => Promise.all([http.close(), network.close()]));
  const fetch = (url, options) => http.fetch(url, { maxBytes: 1e6, timeout: 60_000, ...options });
  const read = async (url, options) => {
    const reply = await fetch(url, options);
    return reply.kind === 'reply' ? Buffer.from(reply.body).toString() : reply.reason;
  };
  return { network, fetch, read };
}

async function listen(server, scheme = 'https') {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { port: server.address().port, url: `${scheme}://127.0.0.1:${server.address().port}/` };
}

const hello = (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('hello');

function trustedAuthority() {
  const authority = certificate('root');
  vi.stubEnv('NODE_EXTRA_CA_CERTS', authority.path);
  return authority;
}

test.each([
  ['headers of 100 KiB', `HTTP/1.1 200 OK\r\nx-a: ${'a'.repeat(100_000)}\r\ncontent-length: 5\r\n\r\nhello`],
  ['bare line feeds', 'HTTP/1.1 200 OK\ncontent-length: 5\n\nhello'],
  ['a control character', 'HTTP/1.1 200 OK\r\nx-a: a\x01b\r\ncontent-length: 5\r\n\r\nhello'],
  ['a folded header', 'HTTP/1.1 200 OK\r\nx-a: a\r\n b\r\ncontent-length: 5\r\n\r\nhello'],
  ['a space in a name', 'HTTP/1.1 200 OK\r\nx a: b\r\ncontent-length: 5\r\n\r\nhello'],
  ['a line without a colon', 'HTTP/1.1 200 OK\r\nnonsense\r\ncontent-length: 5\r\n\r\nhello'],
  ['its length twice', 'HTTP/1.1 200 OK\r\ncontent-length: 5\r\ncontent-length: 5\r\n\r\nhello'],
  ['a needless 100', 'HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\ncontent-length: 5\r\n\r\nhello'],
  [
    'chunks and a length',
    'HTTP/1.1 200 OK\r\ncontent-length: 9\r\ntransfer-encoding: chunked\r\n\r\n5\r\nhello\r\n0\r\n\r\n',
  ],
])('a reply with %s is read, and passes the gateway', async (_, reply) => {
  const server = createTcpServer((socket) => socket.on('error', () => {}).once('data', () => socket.end(reply)));
  const { url } = await listen(server, 'http');
  const gateway = await Gateway.open({ isGuarded: false, proxies: new Proxies(undefined) });
  onTestFinished(() => gateway.close());
  const [passed] = await once(
    get(gateway.url, { path: url, maxHeaderSize: 200_000, insecureHTTPParser: true }),
    'response',
  );
  expect([await clientWith().read(url), await text(passed)]).toEqual(['hello', 'hello']);
});

test.each([
  ['deflate', deflateSync('hello')],
  ['deflate', deflateRawSync('hello')],
  ['gzip, br', brotliCompressSync(gzipSync('hello'))],
])('a body in "%s" is unpacked', async (encoding, body) => {
  const site = await serve({ '/': { headers: { 'content-encoding': encoding }, body } });
  expect(await clientWith().read(site.url)).toBe('hello');
});

test('cookies go out as Chromium sends them', async () => {
  const site = await serve({ '*': ({ headers }) => ({ body: Buffer.from(headers.cookie, 'latin1') }) });
  const cookies = [
    ['city', '東京é', '/'],
    ['', 'nameless', '/'],
    ['near', '1', '/a'],
    ['below', '1', '/a/'],
  ].map(([name, value, path]) => ({ name, value, path, domain: '127.0.0.1', expires: -1 }));
  const { read } = clientWith({ session: { cookies, origins: [] } });
  expect(await read(`${site.url}/a`)).toBe('near=1; city=東京é; nameless');
});

describe('proxy variables', () => {
  test.each([
    ['https://a.test/', 'other.test', true],
    ['https://a.test/', '*', false],
    ['https://www.a.test/', 'b.test, A.test', false],
    ['https://a.test/', '.a.test', false],
    ['https://banana.test/', 'a.test', true],
    ['https://a.test/', 'a.test:443', false],
    ['https://a.test:8443/', 'a.test:443', true],
    ['https://10.1.2.3/', 'fc00::/7,10.0.0.0/8', false],
    ['https://[fc00::1]/', 'fc00::1', false],
    ['https://localhost/', '', false],
    ['http://a.test/', '', false],
  ])('under HTTPS_PROXY, %s with NO_PROXY=%s is proxied: %s', (url, NO_PROXY, isProxied) => {
    expect(new Proxies(undefined, { HTTPS_PROXY: 'proxy.test:1', NO_PROXY }).carries(new URL(url))).toBe(isProxied);
  });

  test('they carry all but loopback, and --proxy wins over them', async () => {
    const site = await serve({ '/': 'hello' });
    const [usual, given] = [await proxyFor({ 'a.test': site }, { auth: 'me:pw' }), await proxyFor({ 'a.test': site })];
    vi.stubEnv('HTTP_PROXY', usual.url);
    expect([await clientWith().read('http://a.test/'), await clientWith().read(site.url)]).toEqual(['hello', 'hello']);
    vi.stubEnv('NO_PROXY', '*');
    expect(await clientWith({ proxy: given.url }).read('http://a.test/')).toBe('hello');
    expect([usual.asked, given.asked]).toEqual([['http://a.test/'], ['http://a.test/']]);
  });

  test('an unusable one is named, and spares loopback', async () => {
    vi.stubEnv('HTTP_PROXY', 'gopher://me:secret@proxy.test');
    const { read } = clientWith();
    expect(await read('http://a.test/')).toMatch(/^HTTP_PROXY or HTTPS_PROXY is no http/);
    expect(await read((await serve({ '/': 'hello' })).url)).toBe('hello');
  });
});

describe.skipIf(lacks('openssl'))('over TLS', () => {
  test('a server of HTTP/2 alone is read, and again after it has hung up', async () => {
    const server = createSecureServer(certificate('site', { issuer: trustedAuthority() }), (request, response) => {
      response.setHeader('x-long', 'a'.repeat(30_000));
      if (request.method === 'POST') request.pipe(response);
      else if (request.url === '/cut') response.write('hel', () => request.stream.session.destroy());
      else if (request.url !== '/hang') response.end(request.url);
    });
    const sessions = [];
    server.on('session', (session) => sessions.push(session));
    const [{ url }, { read, fetch }] = [await listen(server), clientWith()];
    const paths = Array.from({ length: 9 }, (_, index) => `/${index}`);
    expect(await Promise.all(paths.map((path) => read(new URL(path, url).href)))).toEqual(paths);
    expect(await read(url, { method: 'POST', body: 'é' })).toBe('é');
    expect(await read(`${url}long`, { maxBytes: 2 })).toBe('/l');
    expect(await read(`${url}hang`, { timeout: 50 })).toMatch(/^timed out/);
    for (const session of sessions) session.close();
    expect(await read(url)).toBe('/');
    expect(await fetch(`${url}cut`)).toMatchObject({ kind: 'failure', retry: 'host' });
  });

  test('a server that demands HTTP/1.1 for a request gets it', async () => {
    const options = { ...certificate('site', { issuer: trustedAuthority() }), allowHTTP1: true };
    const server = createSecureServer(options, (request, response) =>
      request.stream ? request.stream.close(constants.NGHTTP2_HTTP_1_1_REQUIRED) : hello(request, response),
    );
    expect(await clientWith().read((await listen(server)).url)).toBe('hello');
  });

  test('a missing intermediate is downloaded, but a download never becomes a root', async () => {
    const [root, stranger, files] = [trustedAuthority(), certificate('stranger'), await serve({})];
    const issuers = {
      good: certificate('good', { issuer: root, isAuthority: true }),
      stranger,
      foreign: certificate('foreign', { issuer: stranger, isAuthority: true, issuerUrl: `${files.url}/stranger` }),
      leaf: certificate('leaf', { issuer: root }),
    };
    const [answers, { read }] = [{}, clientWith()];
    for (const [name, issuer] of Object.entries(issuers)) {
      files.routes[`/${name}`] = { body: new X509Certificate(issuer.cert).raw };
      const own = certificate('site', { issuer, issuerUrl: `${files.url}/${name}` });
      answers[name] = await read((await listen(createHttpsServer(own, hello))).url);
    }
    const refused = expect.stringMatching(/^bad TLS certificate/);
    expect(answers).toEqual({ good: 'hello', stranger: refused, foreign: refused, leaf: refused });
  });

  test('the browser and plain requests trust the same servers under a private authority', async () => {
    const root = trustedAuthority();
    const forged = certificate('site', { issuer: certificate('stranger') });
    const servers = {
      signed: createHttpsServer(certificate('site', { issuer: root }), hello),
      http2: createSecureServer(certificate('site', { issuer: root }), hello),
      misnamed: createHttpsServer(certificate('site', { issuer: root, names: 'DNS:other.test' }), hello),
      showsOurRoot: createHttpsServer({ ...forged, cert: forged.cert + root.cert }, hello),
    };
    const urls = { plain: (await serve({ '/': 'hello' })).url };
    for (const [name, server] of Object.entries(servers)) urls[name] = (await listen(server)).url;
    const named = await listen(createHttpsServer(certificate('site', { issuer: root, names: 'DNS:a.test' }), hello));
    vi.stubEnv('HTTPS_PROXY', (await proxyFor({ 'a.test': named })).url);
    const { network, read } = clientWith();
    const browser = await launch({ headed: false, emulation: {} });
    onTestFinished(() => browser.close());
    const context = await openContext(browser, {}, await network.gateway(false), NO_SESSION);
    const answers = {};
    for (const [name, url] of Object.entries({ ...urls, proxied: 'https://a.test/' })) {
      const tab = await context.newPage();
      answers[name] = [await read(url), await tab.goto(url).then((reply) => reply.text(), String)];
    }
    const accepted = ['hello', 'hello'];
    const refused = [expect.stringMatching(/^bad TLS certificate/), expect.stringMatching(/ERR_CERT/)];
    expect(answers).toEqual({
      ...{ plain: accepted, signed: accepted, http2: accepted, proxied: accepted },
      ...{ misnamed: refused, showsOurRoot: refused },
    });
  });
});
