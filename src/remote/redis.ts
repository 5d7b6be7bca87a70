import { isIP } from 'node:net';
import { Redis, type RedisOptions } from 'ioredis';
import { userAndPassword } from '../model/access.js';
import { FreshetError, messageOf } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { withoutBrackets } from '../network/addresses.js';

export interface RedisAddress {
  /** For messages. It holds no password. */
  readonly label: string;
  readonly options: Pick<RedisOptions, 'host' | 'port' | 'db' | 'username' | 'password' | 'tls'>;
}

const DEFAULT_PORT = 6379;

/** Refuses a wrong URL without quoting it, since it may hold a password. */
export function readRedisUrl(typed: string): RedisAddress {
  const text = String(typed).trim();
  const url = URL.parse(text.includes('://') ? text : `redis://${text}`);
  if (!url?.hostname || !/^rediss?:(\/\d{0,5})?$/.test(url.protocol + url.pathname + url.search + url.hash))
    throw new FreshetError(
      'usage',
      '--redis takes a URL such as redis://:password@host:6379/0, or rediss://… for TLS; in a password, write "/", "?" and "#" as %2F, %3F and %23.',
    );
  const [user, password] = userAndPassword(url);
  const port = Number(url.port || DEFAULT_PORT);
  const host = withoutBrackets(url.hostname);
  return {
    label: `${url.hostname}:${port}`,
    options: {
      host,
      port,
      db: Number(url.pathname.slice(1)),
      username: user || undefined,
      password: password || process.env.FRESHET_REDIS_PASSWORD || undefined,
      tls: url.protocol === 'rediss:' ? { servername: isIP(host) ? undefined : host } : undefined,
    },
  };
}

/** Opens a connection that ends at its first error and never reconnects. */
export async function connect({ options }: RedisAddress, signal: AbortSignal): Promise<Redis> {
  const redis = new Redis({
    ...options,
    lazyConnect: true,
    retryStrategy: () => null,
    maxRetriesPerRequest: null,
    connectTimeout: LIMITS.silenceMilliseconds,
    socketTimeout: LIMITS.silenceMilliseconds,
    disconnectTimeout: 0,
    // The check would wait for ever for a server that is loading its data.
    enableReadyCheck: false,
  });
  // Only this event names the cause. `connect` rejects with "connection closed", and resolves for a wrong database number.
  let cause: unknown;
  redis.on('error', (error) => {
    cause ??= error;
  });
  const giveUp = (): void => redis.disconnect();
  signal.addEventListener('abort', giveUp);
  try {
    signal.throwIfAborted();
    await redis.connect();
    if (cause) throw cause;
    return redis;
  } catch (error) {
    redis.disconnect();
    throw cause ?? error;
  } finally {
    signal.removeEventListener('abort', giveUp);
  }
}

const FAULTS: readonly (readonly [RegExp, string])[] = [
  [/ECONNREFUSED/, 'connection refused'],
  [/ENOTFOUND|EAI_AGAIN/, 'host name not found'],
  [/EHOSTUNREACH|ENETUNREACH/, 'no route to its host'],
  [/NOAUTH/, 'it asks for a password; put that in the URL, or in FRESHET_REDIS_PASSWORD'],
  [/WRONGPASS|invalid password/, 'it refuses the user or password'],
  [/DENIED/, 'it is in protected mode; give it a password'],
  [/DB index/, 'it has no database of that number'],
  [/ALTNAME/, 'its TLS certificate is for another name'],
  [/CERT|UNABLE_TO_VERIFY|SELF_SIGNED/, 'its TLS certificate is not trusted; NODE_EXTRA_CA_CERTS names one to trust'],
  [/ETIMEDOUT|Socket timeout/, 'it does not answer'],
  [/ECONNRESET|EPIPE|EPROTO|ERR_SSL|Connection is closed/, 'it closed the connection'],
  [/Protocol error|Unknown RESP/, 'what answers there is not Redis'],
  [/OOM/, 'it is out of memory'],
  [/wrong number of arguments for 'lpop'|version needs/, 'it is older than version 6.2'],
];

export function describeRedisError(error: unknown): string {
  const text = `${(error as NodeJS.ErrnoException).code} ${messageOf(error)}`;
  return FAULTS.find(([signs]) => signs.test(text))?.[1] ?? messageOf(error);
}

export function cannotUse({ label, options }: RedisAddress, error: unknown): FreshetError {
  const cause = describeRedisError(error);
  const mayBeTls = /^it (closed|does not answer)/.test(cause);
  const hint = mayBeTls ? `; if it ${options.tls ? 'has no TLS, use redis://' : 'has TLS, use rediss://'}` : '';
  return new FreshetError('failure', `Cannot use Redis at ${label}: ${cause}${hint}.`);
}
