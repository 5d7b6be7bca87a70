import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { onTestFinished } from 'vitest';

/**
 * An HTTP proxy on loopback that knows only the given names, each of which stands for a served site.
 * Behind it, those sites pass for public ones.
 */
export async function proxyFor(sites, { auth } = {}) {
  const asked = [];
  const admits = ({ headers }) => !auth || headers['proxy-authorization'] === `Basic ${btoa(auth)}`;
  const server = createServer((incoming, answer) => {
    asked.push(incoming.url);
    if (!admits(incoming)) return void answer.writeHead(407, { 'proxy-authenticate': 'Basic' }).end();
    const { host } = new URL(incoming.url);
    if (!sites[host]) return void answer.destroy();
    const { 'proxy-authorization': _, ...headers } = incoming.headers;
    const path = incoming.url.replace(/^http:\/\/[^/]*/, '');
    const onward = request({ host: '127.0.0.1', port: sites[host].port, method: incoming.method, path, headers });
    onward.on('response', (reply) => reply.pipe(answer.writeHead(reply.statusCode, reply.rawHeaders)));
    incoming.pipe(onward.on('error', () => answer.destroy()));
  });
  server.on('connect', (incoming, client) => {
    asked.push(incoming.url);
    const site = admits(incoming) && sites[incoming.url.replace(/:(80|443)$/, '')];
    client.on('error', () => {});
    if (!site) return void client.end('HTTP/1.1 502 Unknown\r\n\r\n');
    const onward = connect(site.port, '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    client.pipe(onward.on('error', () => client.destroy())).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://${auth ? `${auth}@` : ''}127.0.0.1:${server.address().port}`, asked };
}
