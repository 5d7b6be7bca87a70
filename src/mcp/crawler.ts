import { Control, checkRoom } from '../engine/control.js';
import { SECOND } from '../model/duration.js';
import { FreshetError } from '../model/errors.js';
import type { CrawlEvent, VisitEvent } from '../model/events.js';
import { hasCrawl, readRecord, readStatus } from '../queries/queries.js';

export interface CrawlReport {
  readonly visits: readonly Pick<VisitEvent, 'url' | 'outcome' | 'title' | 'reason'>[];
  /** In the whole storage. */
  readonly stored: number;
  readonly queued: number;
  readonly notes: readonly string[];
}

/** Clients give a call up after a minute. */
const LONGEST_CALL = 45 * SECOND;

/** Crawls in spells that fit one tool call. It changes none of the storage's settings. */
export class Crawler {
  #stop: AbortController | undefined;
  #running: Promise<unknown> | undefined;

  constructor(private readonly storage: string) {}

  async crawl(url: string | undefined, mostVisits: number, cancel: AbortSignal): Promise<CrawlReport> {
    if (this.#running) throw new FreshetError('failure', 'Another crawl call is under way; wait for its answer.');
    const running = this.#crawl(url, mostVisits, cancel);
    this.#running = running;
    return running.finally(() => {
      this.#running = undefined;
    });
  }

  async close(): Promise<void> {
    this.#stop?.abort();
    await this.#running?.catch(() => {});
  }

  async #crawl(url: string | undefined, mostVisits: number, cancel: AbortSignal): Promise<CrawlReport> {
    const { storage } = this;
    const known = url !== undefined && hasCrawl(storage) ? readRecord(storage, url) : undefined;
    const stored = known?.state === 'ok' ? known.url : undefined;
    if (!stored) checkRoom(storage);
    const visits: CrawlReport['visits'][number][] = [];
    const notes: string[] = [];
    if (
      await new Control(storage).passOn(
        stored ? { kind: 'visit', url: stored } : url ? { kind: 'seed', url } : undefined,
      )
    ) {
      notes.push('Another run holds this storage, and has taken the request over; look again in a while.');
    } else {
      const stop = new AbortController();
      const abort = (): void => stop.abort();
      const timer = setTimeout(abort, LONGEST_CALL);
      this.#stop = stop;
      cancel.addEventListener('abort', abort);
      const onEvent = (event: CrawlEvent): void => {
        if (event.type === 'notice') notes.push(event.message);
        if (event.type !== 'visit') return;
        const { outcome, title, reason } = event;
        if (visits.push({ url: event.url, outcome, title, reason }) >= mostVisits) abort();
      };
      const { crawl, visitOnce } = await import('../engine/commands.js');
      const options = { storage, onEvent, signal: stop.signal };
      await (stored ? visitOnce(stored, options) : crawl({ ...options, seeds: url ? [url] : [] })).finally(() =>
        clearTimeout(timer),
      );
    }
    const { ok, queued } = readStatus(storage).pages;
    return { visits, stored: ok, queued, notes };
  }
}
