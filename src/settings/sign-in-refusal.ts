import { randomBytes, scryptSync } from 'node:crypto';
import type { SignInRefusal } from '../model/access.js';
import { readSecrets, variablesIn } from '../model/secrets.js';
import { type SignIn, stepsKey } from '../model/steps.js';
import { CredentialsFile } from '../store/credentials-file.js';

/** Enough to notice another password, and too little to tell the right guess from the many others that fit. */
const DIGEST_BYTES = 3;

export function refusalOf(signIn: SignIn, reason: string): SignInRefusal {
  const salt = randomBytes(12).toString('base64url');
  return { reason, salt, digest: digestOf(signIn, salt) };
}

/** Whether these are the very steps and secrets that were refused. */
export function isRefused(signIn: SignIn, { salt, digest }: SignInRefusal): boolean {
  return digestOf(signIn, salt) === digest;
}

/** Lets a sign-in that was refused be tried once more. */
export function forgetRefusal(storage: string, watch: string): void {
  const file = new CredentialsFile(storage);
  const { refusal, ...access } = file.read(watch);
  if (refusal) file.write([[watch, access]]);
}

function digestOf({ url, steps }: SignIn, salt: string): string {
  const tried = JSON.stringify([url, stepsKey(steps), readSecrets(variablesIn(steps))]);
  return scryptSync(tried, salt, DIGEST_BYTES).toString('hex');
}
