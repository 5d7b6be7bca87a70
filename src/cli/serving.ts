import { FreshetError } from '../model/errors.js';
import type { ServerOptions } from '../server/server.js';
import { log } from './output.js';

export type ServeFlags = Pick<ServerOptions, 'host' | 'port' | 'token'> & { readonly serve?: boolean };

/** With `--serve`, serves the dashboard for as long as the work lasts. */
export async function whileServing<Result>(
  { serve, token, ...options }: ServeFlags & ServerOptions,
  work: () => Promise<Result>,
): Promise<Result> {
  if (!serve) {
    if ([options.host, options.port, token].some((flag) => flag !== undefined))
      throw new FreshetError('usage', '--port, --host and --token go with --serve.');
    return work();
  }
  const { startServer } = await import('../server/server.js');
  const server = await startServer({ ...options, token: token ?? (process.env.FRESHET_TOKEN || undefined) });
  log(`The dashboard is at ${server.url}`);
  return work().finally(() => server.close());
}
