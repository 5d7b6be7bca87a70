import { once } from 'node:events';
import { createServer, request } from 'node:http';

/**
 * Serves a loopback server under a path prefix, on loopback. Unless it `keepsHost`, it puts in the server's own Host,
 * as nginx does by default.
 */
export async function reverseProxy(target, { prefix = '/', keepsHost = true } = {}) {
  const { host, hostname, port } = new URL(target);
  const strays = [];
  const server = createServer((incoming, response) => {
    if (!incoming.url.startsWith(prefix)) return void response.writeHead(404).end(`${strays.push(incoming.url)}`);
    const headers = { ...incoming.headers, ...(!keepsHost && { host, 'x-forwarded-host': incoming.headers.host }) };
    const path = incoming.url.slice(prefix.length - 1);
    const outgoing = request({ hostname, port, path, method: incoming.method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(outgoing.on('error', () => response.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, url: origin + prefix, strays, close: () => server.close().closeAllConnections() };
}
