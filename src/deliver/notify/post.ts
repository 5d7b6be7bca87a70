import { basicAuthorization, userAndPassword } from '../../model/access.js';
import type { Clock } from '../../model/clock.js';
import { SECOND } from '../../model/duration.js';
import { messageOf } from '../../model/errors.js';
import { retryAfterOf } from '../../model/failure.js';
import { LIMITS } from '../../model/limits.js';
import type { Message } from '../../model/messages.js';
import { userAgent } from '../../model/product.js';
import { type Blame, type Receiver, Refusal } from './receiver.js';

interface Post {
  readonly body: string;
  /** The content type is JSON unless these name another. */
  readonly headers?: Readonly<Record<string, string>>;
}

/** Malformed or too large. */
const OF_THE_MESSAGE = new Set([400, 413, 422, 431]);
/** Not signed in, overloaded or down. Any other status, such as a firewall's 403 or a handler's 500, could be either's fault. */
const OF_THE_RECEIVER = new Set([401, 407, 408, 425, 429, 502, 503, 504]);

/** A receiver that takes each message as one POST. Its name is the `title` and the host, since a path may be a secret. */
export function httpReceiver(
  { kind, title, address }: Pick<Receiver, 'kind' | 'address'> & { readonly title: string },
  clock: Clock,
  format: (message: Message) => Post,
): Receiver {
  const send = async (message: Message, signal: AbortSignal): Promise<string> => {
    const response = await post(address, format(message), signal);
    if (!response.ok) throw await refusalOf(response, address, clock);
    await response.body?.cancel().catch(() => {});
    return `HTTP ${response.status}`;
  };
  return { kind, address, name: `${title} on ${new URL(address).host}`, timeout: LIMITS.webhookMilliseconds, send };
}

async function post(address: string, { body, headers: own }: Post, signal: AbortSignal): Promise<Response> {
  const url = new URL(address);
  const headers: Record<string, string> = { 'content-type': 'application/json', 'user-agent': userAgent(), ...own };
  if (url.username || url.password) {
    headers.authorization = basicAuthorization(userAndPassword(url).join(':'));
    Object.assign(url, { username: '', password: '' });
  }
  try {
    return await fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal });
  } catch (error) {
    if (signal.aborted) throw new Error('it gave no answer in time');
    const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    throw new Error(
      cause.code === 'ECONNREFUSED' ? 'the connection was refused' : messageOf(cause) || String(cause.code),
    );
  }
}

async function refusalOf(response: Response, address: string, clock: Clock): Promise<Refusal> {
  const { status, headers } = response;
  const body = await firstChunkOf(response);
  // An error page may quote the secret path, so only a code such as Slack's "channel_is_archived" is passed on.
  const code = /^[a-z]{1,20}(_[a-z]{1,20}){1,4}$/.test(body) && !address.includes(body) ? ` (${body})` : '';
  // Discord also gives the pause in the body.
  const asked = headers.get('retry-after') ?? /"retry_after":\s*([\d.]+)/.exec(body)?.[1];
  const retryAfter = retryAfterOf(asked, clock.now()) ?? (status === 429 ? SECOND : undefined);
  return new Refusal(`HTTP ${status}${code}`, retryAfter === undefined ? blameOf(status) : 'receiver', retryAfter);
}

function blameOf(status: number): Blame {
  if (OF_THE_MESSAGE.has(status)) return 'message';
  return status < 400 || OF_THE_RECEIVER.has(status) ? 'receiver' : 'unclear';
}

/** The rest is not read, since a body may have no end. */
async function firstChunkOf({ body }: Response): Promise<string> {
  try {
    for await (const chunk of body ?? []) return Buffer.from(chunk).toString().trim();
  } catch {
    // The status is answer enough.
  }
  return '';
}
