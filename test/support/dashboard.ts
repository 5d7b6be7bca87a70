import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { start } from './cli.js';

/** Starts a command that serves the dashboard. `fetch` would not let a test set Host. */
export async function dashboard(words, options) {
  const run = start([...words, '--port', '0'], options);
  await expect.poll(() => run.output.stderr).toContain('The dashboard is at');
  const url = /http:\S+/.exec(run.output.stderr)[0];
  const ask = async (path, { body, method = body ? 'POST' : 'GET', headers } = {}) => {
    const sent = request(url + path, { method, headers: { 'content-type': 'application/json', ...headers } });
    // Node frames the body of a DELETE only if it is told to.
    if (body && method === 'DELETE') sent.setHeader('transfer-encoding', 'chunked');
    const [reply] = await once(sent.end(typeof body === 'object' ? JSON.stringify(body) : body), 'response');
    const answer = await text(reply);
    return {
      status: reply.statusCode,
      headers: reply.headers,
      answer: answer.startsWith('{') ? JSON.parse(answer) : answer,
    };
  };
  return { ...run, url, ask, get: async (path) => (await ask(`api/${path}`)).answer };
}
