import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeFileError, FreshetError } from '../../model/errors.js';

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
