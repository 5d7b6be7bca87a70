import { createHmac, randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Clock } from '../../model/clock.js';
import { describeFileError, FreshetError } from '../../model/errors.js';
import { httpReceiver } from './post.js';
import type { Receiver } from './receiver.js';

/** Posts the message as JSON, with the HMAC of the body. */
export function webhook(address: string, secret: string, clock: Clock): Receiver {
  return httpReceiver({ kind: 'webhook', title: 'The webhook', address }, clock, (message) => {
    const body = JSON.stringify({ ...message, sentAt: new Date(clock.now()).toISOString() });
    const signature = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
    return { body, headers: { 'x-freshet-signature': signature } };
  });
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
