import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { type DetailedPeerCertificate, rootCertificates } from 'node:tls';
import { LIMITS } from '../model/limits.js';
import { userAgent } from '../model/product.js';
import { certificatesIn, hasIssued, isIssuedByAny } from './authorities.js';
import { readBody } from './body.js';
import { dialPlain, type Egress, plainRequestFor } from './dial.js';

const DOWNLOAD_TIMEOUT = 15_000;

/**
 * The certificates between a server's own and one of the roots, as PEM. Like Chromium, it downloads those that the server
 * has left out. It gives none unless every signature up to the root holds, so a download can never become a root.
 */
export async function findIntermediates(
  peer: DetailedPeerCertificate,
  roots: readonly string[],
  egress: Egress,
): Promise<string[]> {
  const sent = new Set<DetailedPeerCertificate>();
  for (let next = peer; next?.raw && !sent.has(next); next = next.issuerCertificate) sent.add(next);
  const known = [...sent].map(({ raw }) => new X509Certificate(raw));
  const chain: X509Certificate[] = [];
  for (let last = known[0]; last && chain.length <= LIMITS.intermediateCertificates; last = chain.at(-1)) {
    const certificate = last;
    if (isIssuedByAny(roots, certificate)) return chain.map(String);
    // The chain is whole, and ends in a root that was not asked for.
    if (isIssuedByAny(rootCertificates, certificate)) break;
    const isIssuer = (one: X509Certificate): boolean => !one.checkIssued(one) && hasIssued(one, certificate);
    if (!known.some(isIssuer)) known.push(...(await downloadIssuers(certificate, egress).catch(() => [])));
    const issuer = known.find(isIssuer);
    if (!issuer) break;
    chain.push(issuer);
  }
  return [];
}

/** The address is the server's choice, so the request obeys the guard, and carries no credentials. */
async function downloadIssuers({ infoAccess }: X509Certificate, egress: Egress): Promise<X509Certificate[]> {
  let location = /^CA Issuers - URI:(http:\S+)/m.exec(infoAccess ?? '')?.[1];
  const signal = AbortSignal.timeout(DOWNLOAD_TIMEOUT);
  for (let hop = 0; location?.startsWith('http:') && hop <= LIMITS.redirects; hop++) {
    const url: URL = new URL(location);
    const socket = await dialPlain(egress, url, signal);
    try {
      const { path, headers: own } = plainRequestFor(egress, url);
      const headers = { ...own, host: url.host, 'user-agent': userAgent() };
      const sent = request({ path, headers, signal, createConnection: () => socket }).on('error', () => {});
      const [reply] = (await once(sent.end(), 'response')) as [IncomingMessage];
      if (reply.statusCode === 200)
        return certificatesIn(Buffer.from(await readBody(reply, undefined, LIMITS.certificateBytes)));
      location = reply.headers.location && URL.parse(reply.headers.location, url.href)?.href;
    } finally {
      socket.destroy();
    }
  }
  return [];
}
