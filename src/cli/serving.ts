import { FreshetError } from '../model/errors.js';
import type { ServerOptions } from '../server/server.js';

export interface ServeFlags {
  readonly serve?: boolean;
  readonly host?: string;
  readonly port?: number;
  readonly token?: string;
}

/** Does the work with the dashboard beside it, if that is asked for. */
export async function whileServing<Result>(
  { serve, token, ...options }: ServeFlags & Omit<ServerOptions, 'token'>,
  work: () => Promise<Result>,
): Promise<Result> {
  if (!serve) {
    if ([options.host, options.port, token].some((flag) => flag !== undefined))
      throw new FreshetError('usage', '--port, --host and --token go with --serve.');
    return work();
  }
  const { startServer } = await import('../server/server.js');
  const server = await startServer({ ...options, token: token ?? (process.env.FRESHET_TOKEN || undefined) });
  process.stderr.write(`The dashboard is at ${server.url}\n`);
  return work().finally(() => server.close());
}
