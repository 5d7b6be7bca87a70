import QuickLRU from 'quick-lru';
import type { FreshReply } from '../plain-requests.js';

/** So many pages of a pass ask for an ad, and then one in `ASIDE_STRIDE`. */
const FIRST_ASIDES = 8;
const ASIDE_STRIDE = 16;
const TRIES_OF_A_MASK = 3;

/** What the revalidations of one pass share. A new pass uses nothing of an earlier one. */
export class Pass {
  readonly #replies = new QuickLRU<string, Promise<FreshReply>>({ maxSize: 2000 });
  readonly #asides = new QuickLRU<string, { rotated: number; spared: number }>({ maxSize: 1000 });
  readonly #refuted = new QuickLRU<string, number>({ maxSize: 1000 });

  constructor(readonly startedAt: number) {}

  /** One request serves all the pages that would make it alike. Only the caller that made it gets a long reply's text. */
  shared(key: string, ask: () => Promise<FreshReply>): Promise<FreshReply> {
    const known = this.#replies.get(key);
    if (known) return known;
    const fresh = ask();
    const kept = fresh.then((reply) => ({
      ...reply,
      text: (reply.text?.length ?? 0) < 10_000 ? reply.text : undefined,
    }));
    kept.catch(() => {});
    this.#replies.set(key, kept);
    return fresh;
  }

  /** Whether an endpoint that only fills a box beside the content may go unasked. Each request would count as an ad's view. */
  sparesAside(endpoint: string): boolean {
    const record = this.#asides.get(endpoint);
    return record !== undefined && record.rotated >= FIRST_ASIDES && ++record.spared % ASIDE_STRIDE !== 0;
  }

  /** One reply that did anything but rotate has the endpoint asked for the rest of the pass. */
  noteAside(endpoint: string, hasRotated: boolean): void {
    const { rotated = 0, spared = 0 } = this.#asides.get(endpoint) ?? {};
    this.#asides.set(endpoint, { rotated: hasRotated ? rotated + 1 : -Infinity, spared });
  }

  /** Whether requests in a row have shown, often enough, that a place holds still. */
  isRefuted(mask: string): boolean {
    return (this.#refuted.get(mask) ?? 0) >= TRIES_OF_A_MASK;
  }

  refute(mask: string): void {
    this.#refuted.set(mask, (this.#refuted.get(mask) ?? 0) + 1);
  }
}
