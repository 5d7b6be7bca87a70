import { createHash, generateKeyPairSync, sign, X509Certificate } from 'node:crypto';
import { createSecureContext, type SecureContext } from 'node:tls';
import { privateAuthorities } from './authorities.js';

export interface BridgeIdentity {
  readonly context: SecureContext;
  /** The hash of its public key, as Chromium takes it. */
  readonly pin: string;
}

const TAG = { integer: 2, bits: 3, oid: 6, text: 12, time: 23, sequence: 0x30, set: 0x31, version: 0xa0 };

function der(tag: number, ...parts: (Buffer | string)[]): Buffer {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const { length } = body;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 255];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}

/** Node can read a certificate but not make one. This is the least that RFC 5280 asks of a self-signed one. */
function createIdentity(): BridgeIdentity {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const spki = publicKey.export({ type: 'spki', format: 'der' });
  const ecdsaWithSha256 = der(TAG.sequence, der(TAG.oid, Buffer.from('2a8648ce3d040302', 'hex')));
  const commonName = der(TAG.oid, Buffer.from('550403', 'hex'));
  const name = der(TAG.sequence, der(TAG.set, der(TAG.sequence, commonName, der(TAG.text, 'freshet'))));
  const validity = der(TAG.sequence, der(TAG.time, '200101000000Z'), der(TAG.time, '491231000000Z'));
  const [version, serial] = [der(TAG.version, der(TAG.integer, '\x02')), der(TAG.integer, '\x01')];
  const signed = der(TAG.sequence, version, serial, ecdsaWithSha256, name, validity, name, spki);
  const signature = der(TAG.bits, '\0', sign('sha256', signed, privateKey));
  const cert = new X509Certificate(der(TAG.sequence, signed, ecdsaWithSha256, signature)).toString();
  return {
    context: createSecureContext({ cert, key: privateKey.export({ type: 'pkcs8', format: 'pem' }) }),
    pin: createHash('sha256').update(spki).digest('base64'),
  };
}

let identity: BridgeIdentity | undefined;

/** The key by which this process vouches to its browser for a server. Undefined if there is no private authority. */
export function bridgeIdentity(): BridgeIdentity | undefined {
  if (privateAuthorities().length === 0) return undefined;
  identity ??= createIdentity();
  return identity;
}
