import { createHash } from 'node:crypto';
import { LIMITS } from '../model/limits.js';
import type { Cdp } from './cdp.js';

/** Enough to show a file's signature. */
const OPENING_BYTES = 16;

/**
 * Hashes a paused reply's body as it streams in, and keeps its bytes only if they are wanted, going by the first few.
 * Returns undefined for a body past the limit.
 */
export async function readFileBody(
  cdp: Cdp,
  requestId: string,
  isWanted: (opening: string) => boolean,
): Promise<{ hash: string; bytes: Buffer | undefined } | undefined> {
  const { stream: handle } = await cdp.send('Fetch.takeResponseBodyAsStream', { requestId });
  const hash = createHash('sha256');
  let kept: Buffer[] | undefined = [];
  try {
    for (let size = 0; size <= LIMITS.hashedFileBytes; ) {
      const { data, base64Encoded, eof } = await cdp.send('IO.read', { handle, size: 1 << 20 });
      const chunk = Buffer.from(data, base64Encoded ? 'base64' : 'utf8');
      hash.update(chunk);
      kept?.push(chunk);
      if (kept && size < OPENING_BYTES && !isWanted(Buffer.concat(kept).toString('latin1', 0, OPENING_BYTES)))
        kept = undefined;
      size += chunk.length;
      if (eof) return { hash: hash.digest('base64url'), bytes: kept && Buffer.concat(kept) };
    }
    return undefined;
  } finally {
    await cdp.send('IO.close', { handle });
  }
}
