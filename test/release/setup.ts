import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { tempFolder } from '../support/folder.js';
import { freshetHere } from '../support/in-process.js';
import { proxyFor } from '../support/proxy.js';
import { serve } from '../support/serve.js';
import { HOST, routesOf } from './site.js';

const FILES = new URL('storage-1/files/', import.meta.url);

/** Returns a new folder whose `storage` is a copy of the one that the release wrote. */
export function folderWithStorage() {
  const cwd = tempFolder();
  mkdirSync(join(cwd, 'storage'));
  for (const name of readdirSync(FILES)) {
    const bytes = gunzipSync(readFileSync(new URL(name, FILES)));
    writeFileSync(join(cwd, 'storage', basename(name, '.gz')), bytes, { mode: 0o600 });
  }
  return cwd;
}

/** Serves an edition of the site behind a proxy, and a webhook that takes everything. */
export async function serveSite(edition) {
  const site = await serve(routesOf(edition));
  const posts = [];
  const receiver = await serve({
    '*': async (request) => {
      const body = Buffer.concat(await request.toArray()).toString();
      posts.push({ path: request.url, method: request.method, headers: request.headers, body });
      return { status: 204 };
    },
  });
  return {
    site,
    posts,
    proxy: (await proxyFor({ [HOST]: site })).url,
    webhook: `${receiver.url}/hook`,
    slack: `${receiver.url}/slack`,
    publish: (next) => Object.assign(site.routes, routesOf(next)),
  };
}

/** Runs a command that must succeed. */
export async function succeed(words, options) {
  const run = await freshetHere(words, options);
  expect(run.status, `freshet ${words.join(' ')}\n${run.stderr}`).toBe(0);
  return run;
}

/** Returns the lines that a command prints with `--json`. */
export const printed = async (words, options) => (await succeed([...words, '--json'], options)).lines();

export const ofType = (type, lines) => lines.filter((line) => line.type === type);

/**
 * Lets several tests share the results of slow work. The work runs in the first test that asks, since servers and
 * folders last for one test, so it must return plain data.
 */
export function shared(work) {
  let result: Promise<unknown> | undefined;
  return () => {
    result ??= work();
    return result;
  };
}

/** Like `Promise.all`, for an object's values. */
export async function allOf(promises) {
  return Object.fromEntries(await Promise.all(Object.entries(promises).map(async ([key, one]) => [key, await one])));
}
