import { createHmac, randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { basicAuthorization, userAndPassword } from '../../model/access.js';
import type { Clock } from '../../model/clock.js';
import { describeFileError, FreshetError, messageOf } from '../../model/errors.js';
import { LIMITS } from '../../model/limits.js';
import { type ChangeMessage, healthText, type Message } from '../../model/messages.js';
import { userAgent } from '../../model/product.js';
import type { Receiver } from './sender.js';

const LINES_IN_DIGEST = 15;
const timeout = LIMITS.webhookMilliseconds;

/** Posts the message as JSON, with the HMAC of the body. */
export function webhook(url: string, secret: string, clock: Clock): Receiver {
  const send = (message: Message, signal: AbortSignal): Promise<void> => {
    const body = JSON.stringify({ ...message, sentAt: new Date(clock.now()).toISOString() });
    const signature = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
    return post(url, body, { 'x-freshet-signature': signature }, signal);
  };
  return { kind: 'webhook', address: url, name: `The webhook on ${new URL(url).host}`, timeout, send };
}

/** Posts the message as the `text` that Slack's incoming webhooks take. */
export function slack(url: string): Receiver {
  const send = (message: Message, signal: AbortSignal): Promise<void> =>
    post(url, JSON.stringify({ text: slackText(message), unfurl_links: false }), {}, signal);
  return { kind: 'slack', address: url, name: `The Slack webhook on ${new URL(url).host}`, timeout, send };
}

function slackText(message: Message): string {
  if (message.type === 'change') return slackLine(message);
  if (message.type === 'health') return escaped(healthText(message));
  const { changes } = message;
  const rest = changes.length - LINES_IN_DIGEST;
  return [
    `${changes.length} changes`,
    ...changes.slice(0, LINES_IN_DIGEST).map(slackLine),
    ...(rest > 0 ? [`and ${rest} more`] : []),
  ].join('\n');
}

/** Escaped, so that a page cannot write a link or mention a channel. */
function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('@', '@\u200b');
}

function slackLine({ url, title, kind, summary }: ChangeMessage): string {
  const link = `<${url.replaceAll('|', '%7C').replaceAll('&', '&amp;')}|${escaped((title || url).slice(0, 120))}>`;
  return `${kind}: ${link}${summary && `\n\`${escaped(summary.replaceAll('`', "'"))}\``}`;
}

async function post(address: string, body: string, extra: Record<string, string>, signal: AbortSignal): Promise<void> {
  const url = new URL(address);
  const headers: Record<string, string> = { 'content-type': 'application/json', 'user-agent': userAgent(), ...extra };
  if (url.username || url.password) {
    headers.authorization = basicAuthorization(userAndPassword(url).join(':'));
    Object.assign(url, { username: '', password: '' });
  }
  try {
    const response = await fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
  } catch (error) {
    if (signal.aborted) throw new Error('it gave no answer in time');
    const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    throw new Error(
      cause.code === 'ECONNREFUSED' ? 'the connection was refused' : messageOf(cause) || String(cause.code),
    );
  }
}

/** The key that signs webhooks: from the environment, else from a file in the storage that is made at first use. */
export function webhookSecret(folder: string): string {
  if (process.env.FRESHET_WEBHOOK_SECRET) return process.env.FRESHET_WEBHOOK_SECRET;
  const path = join(folder, 'webhook.secret');
  try {
    const stored = existsSync(path) ? readFileSync(path, 'utf8').trim() : '';
    const secret = stored || randomBytes(32).toString('hex');
    if (!stored) writeFileSync(path, `${secret}\n`, { mode: 0o600 });
    return secret;
  } catch (error) {
    throw new FreshetError('failure', `Cannot use ${path}: ${describeFileError(error)}.`);
  }
}
