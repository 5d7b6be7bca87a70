import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Control, type ControlOptions } from '../engine/control.js';
import { DEFAULTS } from '../model/choices.js';
import { FreshetError, messageOf } from '../model/errors.js';
import { ViewThread } from '../queries/thread.js';
import { appOf } from './app.js';
import { isLoopback } from './guard.js';
import { LivePages } from './live-pages.js';

export interface ServerOptions extends ControlOptions {
  readonly storage: string;
  readonly host?: string | undefined;
  /** Zero picks a free port. If none is given, the default is tried first and then a free one. */
  readonly port?: number | undefined;
  readonly token?: string | undefined;
  /** Goes on watching if the last server did. A server beside a run leaves that to the run. */
  readonly resumes?: boolean;
}

interface RunningServer {
  readonly url: string;
  /** Also stops any run that it has started. */
  close(): Promise<void>;
}

const SHORTEST_TOKEN = 16;
const REFUSALS: Record<string, string> = {
  EADDRINUSE: 'the port is in use; choose another with --port',
  EACCES: 'permission denied; choose a port above 1023 with --port',
  EADDRNOTAVAIL: 'this machine has no such address',
  ENOTFOUND: 'there is no such host',
};

/** Serves the dashboard and its API. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { storage, host = DEFAULTS.host, port, token, resumes, ...forRuns } = options;
  checkToken(host, token);
  const parts = {
    control: new Control(storage, forRuns),
    views: new ViewThread(storage),
    slowViews: new ViewThread(storage),
    livePages: new LivePages(storage, forRuns.browser ?? undefined),
  };
  const { fetch } = appOf({ storage, hasToken: token !== undefined, ...parts }, token);
  const server = createServer(getRequestListener(fetch, { overrideGlobalObjects: false }));
  const listen = (on: number): Promise<unknown> => once(server.listen(on, host), 'listening');
  try {
    await (port === undefined ? listen(DEFAULTS.port).catch(() => listen(0)) : listen(port));
  } catch (error) {
    const cause = REFUSALS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new FreshetError('failure', `Cannot serve on ${host}, port ${port ?? DEFAULTS.port}: ${cause}.`);
  }
  if (resumes) parts.control.resumeEarlier();
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/`,
    async close(): Promise<void> {
      server.close().closeAllConnections();
      await Promise.all(Object.values(parts).map((part) => part.close()));
    },
  };
}

function checkToken(host: string, token: string | undefined): void {
  if (token === undefined && !isLoopback(host))
    throw new FreshetError(
      'usage',
      `Serving on ${host} needs a token; set FRESHET_TOKEN, as from "openssl rand -hex 16".`,
    );
  if (token !== undefined && (token.length < SHORTEST_TOKEN || /[^!-~]/.test(token)))
    throw new FreshetError('usage', `The token must have ${SHORTEST_TOKEN} or more ASCII characters, and no spaces.`);
}
