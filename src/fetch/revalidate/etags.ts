import type { Clock } from '../../model/clock.js';
import { hashOf } from '../../model/hash.js';
import type { Fingerprint, Input } from '../../model/inputs.js';
import { endpointOf } from '../../site/endpoints.js';
import type { PageRow } from '../../store/pages.js';
import type { Tables } from '../../store/store.js';

/** Compression may add to a tag. */
const coreOf = (etag: string): string => etag.replace(/^W\/|-(gzip|br|zstd)(?="?$)/g, '');

/** A server may answer 304 for ever, so an ETag must earn its trust. */
export class Etags {
  constructor(
    private readonly store: Tables<'lessons'>,
    private readonly clock: Clock,
  ) {}

  /** It does by being a digest of the body, or a strong tag that has moved with an edit which kept the size. */
  isTrusted(page: PageRow, input: Input): boolean {
    if (!input.etag || input.method) return false;
    const record = this.store.lessons.get(page.hostId, 'validator', nameOf(page, input));
    return record !== 'sticks' && (input.isDigest === true || (record === 'moves' && !input.etag.startsWith('W/')));
  }

  learn(page: PageRow, input: Input, fresh: Fingerprint): void {
    if (!input.etag || !fresh.etag || input.hash === fresh.hash) return;
    const verdict = coreOf(input.etag) === coreOf(fresh.etag) ? 'sticks' : 'moves';
    if (verdict === 'moves' && input.size !== fresh.size) return;
    const name = nameOf(page, input);
    const record = this.store.lessons.get(page.hostId, 'validator', name);
    if (record !== 'sticks' && record !== verdict)
      this.store.lessons.set(page.hostId, 'validator', name, this.clock.now(), verdict);
  }
}

function nameOf({ url }: PageRow, input: Input): string {
  return hashOf(endpointOf(input, url));
}
