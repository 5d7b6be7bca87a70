import { createHash } from 'node:crypto';
import { LIMITS } from '../model/limits.js';
import type { Cdp } from './cdp.js';

/** Hashes a paused reply's body as a stream. Returns undefined for a body past the limit. */
export async function hashOfBody(cdp: Cdp, requestId: string): Promise<string | undefined> {
  const { stream: handle } = await cdp.send('Fetch.takeResponseBodyAsStream', { requestId });
  const hash = createHash('sha256');
  try {
    for (let size = 0; size <= LIMITS.hashedFileBytes; ) {
      const { data, base64Encoded, eof } = await cdp.send('IO.read', { handle, size: 1 << 20 });
      const chunk = Buffer.from(data, base64Encoded ? 'base64' : 'utf8');
      hash.update(chunk);
      size += chunk.length;
      if (eof) return hash.digest('base64url');
    }
    return undefined;
  } finally {
    await cdp.send('IO.close', { handle });
  }
}
