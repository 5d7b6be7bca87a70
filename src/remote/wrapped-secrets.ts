import {
  constants,
  createCipheriv,
  createDecipheriv,
  generateKeyPair,
  privateDecrypt,
  publicEncrypt,
  randomBytes,
} from 'node:crypto';
import { promisify } from 'node:util';
import type { Secrets } from '../model/secrets.js';

// Redis may write its messages to disk, so secrets cross it encrypted, for a key that only the worker's memory has.

/** All in Base64. `key` is the AES key, encrypted with the worker's RSA key. */
export interface WrappedSecrets {
  readonly key: string;
  readonly nonce: string;
  readonly data: string;
  readonly tag: string;
}

const OAEP = { padding: constants.RSA_PKCS1_OAEP_PADDING, oaepHash: 'sha256' };
let ownKeys: Promise<{ publicKey: string; privateKey: string }> | undefined;

export function wrapSecrets(secrets: Secrets, publicKey: string): WrappedSecrets {
  const [key, nonce] = [randomBytes(32), randomBytes(12)];
  const cipher = createCipheriv('aes-256-gcm', key, nonce);
  const data = Buffer.concat([cipher.update(JSON.stringify(secrets)), cipher.final()]);
  return {
    key: publicEncrypt({ key: publicKey, ...OAEP }, key).toString('base64'),
    nonce: nonce.toString('base64'),
    data: data.toString('base64'),
    tag: cipher.getAuthTag().toString('base64'),
  };
}

export async function receiveSecrets(ask: (publicKey: string) => Promise<WrappedSecrets>): Promise<Secrets> {
  ownKeys ??= promisify(generateKeyPair)('rsa', {
    modulusLength: 2048,
    publicKeyEncoding: { type: 'spki', format: 'pem' },
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
  });
  const { publicKey, privateKey } = await ownKeys;
  const wrapped = await ask(publicKey);
  const bytes = (name: keyof WrappedSecrets): Buffer => Buffer.from(wrapped[name], 'base64');
  const key = privateDecrypt({ key: privateKey, ...OAEP }, bytes('key'));
  const decipher = createDecipheriv('aes-256-gcm', key, bytes('nonce')).setAuthTag(bytes('tag'));
  return JSON.parse(Buffer.concat([decipher.update(bytes('data')), decipher.final()]).toString());
}
