import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { rootCertificates } from 'node:tls';

const PEM = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;
const DER_SEQUENCE = Buffer.from([0x30, 0x82]);

let latest: { readonly path: string; readonly authorities: readonly string[] } | undefined;

/** The certificates in `NODE_EXTRA_CA_CERTS` that are not among the public ones, as PEM. */
export function privateAuthorities(): readonly string[] {
  const path = process.env.NODE_EXTRA_CA_CERTS ?? '';
  if (latest?.path !== path) latest = { path, authorities: path ? readAuthorities(path) : [] };
  return latest.authorities;
}

function readAuthorities(path: string): string[] {
  const bare = (pem: string): string => pem.replace(/\s/g, '');
  const known = new Set(rootCertificates.map(bare));
  try {
    return (readFileSync(path, 'latin1').match(PEM) ?? []).filter((pem) => !known.has(bare(pem)));
  } catch {
    // Node has warned of the file when it started.
    return [];
  }
}

function parsed(certificate: string | Buffer): X509Certificate[] {
  try {
    return [new X509Certificate(certificate)];
  } catch {
    return [];
  }
}

const ROOTS = new Map<string, X509Certificate[]>();

/** Reading all the public roots takes a tenth of a second, so each is read once. */
export function isIssuedByAny(roots: readonly string[], certificate: X509Certificate): boolean {
  return roots.some((pem) => {
    if (!ROOTS.has(pem)) ROOTS.set(pem, parsed(pem));
    return ROOTS.get(pem)?.some((root) => hasIssued(root, certificate));
  });
}

/** Authorities publish their certificates as DER, as PEM, or as several DER ones within PKCS #7. */
export function certificatesIn(file: Buffer): X509Certificate[] {
  const found = (file.toString('latin1').match(PEM) ?? []).flatMap(parsed);
  for (let at = file.indexOf(DER_SEQUENCE); at >= 0; at = file.indexOf(DER_SEQUENCE, at + 1))
    if (file.subarray(at + 4, at + 6).equals(DER_SEQUENCE)) found.push(...parsed(file.subarray(at)));
  return found;
}

export function hasIssued(issuer: X509Certificate, certificate: X509Certificate): boolean {
  return issuer.ca && certificate.checkIssued(issuer) && certificate.verify(issuer.publicKey);
}
