import { Control, checkRoom } from '../engine/control.js';
import { Deadline } from '../model/deadline.js';
import { SECOND } from '../model/duration.js';
import { FreshetError } from '../model/errors.js';
import type { CrawlEvent, VisitEvent } from '../model/events.js';
import { isCurrent } from '../model/page.js';
import { steeringSetting } from '../model/secrets.js';
import { DEFAULT_WATCH } from '../model/watch.js';
import { hasCrawl, readRecord, readStatus } from '../queries/queries.js';
import { settingsIn } from '../settings/page-settings.js';
import { storedWatches } from '../settings/stored-watches.js';

interface CrawlReport {
  readonly visits: readonly Pick<VisitEvent, 'url' | 'outcome' | 'title' | 'reason'>[];
  /** In the whole storage. */
  readonly stored: number;
  readonly queued: number;
  readonly notes: readonly string[];
}

/** MCP clients time a call out after a minute. */
const LONGEST_CALL = 45 * SECOND;

/** Crawls for as long as one tool call may last. It changes none of the storage's settings. */
export class Crawler {
  #call: { deadline: Deadline; report: Promise<CrawlReport> } | undefined;

  constructor(private readonly storage: string) {}

  async crawl(url: string | undefined, mostVisits: number, cancel: AbortSignal): Promise<CrawlReport> {
    if (this.#call) throw new FreshetError('failure', 'Another crawl call is under way; wait for its answer.');
    const deadline = new Deadline(LONGEST_CALL, cancel);
    this.#call = { deadline, report: this.#crawl(url, mostVisits, deadline) };
    return this.#call.report.finally(() => {
      deadline.end();
      this.#call = undefined;
    });
  }

  async close(): Promise<void> {
    this.#call?.deadline.end();
    await this.#call?.report.catch(() => {});
  }

  async #crawl(url: string | undefined, mostVisits: number, deadline: Deadline): Promise<CrawlReport> {
    const { storage } = this;
    const known = url !== undefined && hasCrawl(storage) ? readRecord(storage, url) : undefined;
    const stored = known && isCurrent(known) ? known.url : undefined;
    // Without a URL the crawl serves every watch, so a full `default` stops it only if there is no other.
    const isForDefault = url !== undefined || storedWatches(storage).every(({ name }) => name === DEFAULT_WATCH);
    if (!stored && isForDefault) checkRoom(storage);
    if (url !== undefined && !stored && steeringSetting(settingsIn(storage), (name) => name === 'seeds'))
      throw new FreshetError(
        'usage',
        'The rules of the watch "default" use secrets, so it takes no new site here; call add_watch.',
      );
    const visits: CrawlReport['visits'][number][] = [];
    const notes: string[] = [];
    const onEvent = (event: CrawlEvent): void => {
      if (event.type === 'notice') notes.push(event.message);
      if (event.type !== 'visit') return;
      const { outcome, title, reason } = event;
      if (visits.push({ url: event.url, outcome, title, reason }) >= mostVisits) deadline.end();
    };
    if (await new Control(storage).passOn(url ? { kind: stored ? 'visit' : 'seed', url: stored ?? url } : undefined)) {
      notes.push('Another run holds this storage, and has taken the request over; look again in a while.');
    } else {
      const { crawl, visitOnce } = await import('../engine/commands.js');
      const options = { storage, onEvent, signal: deadline.signal };
      await (stored ? visitOnce(stored, options) : crawl({ ...options, seeds: url ? [url] : [] }));
    }
    const { ok, queued } = readStatus(storage).pages;
    return { visits, stored: ok, queued, notes };
  }
}
