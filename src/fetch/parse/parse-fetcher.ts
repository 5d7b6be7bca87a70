import QuickLRU from 'quick-lru';
import type { Clock } from '../../model/clock.js';
import { within } from '../../model/deadline.js';
import { DAY, SECOND } from '../../model/duration.js';
import type { HostId } from '../../model/page.js';
import type { Extractor } from '../../reading/extractor.js';
import type { Parsed } from '../../reading/parse/parse-tasks.js';
import { THREAD_POOL } from '../../reading/thread-pool.js';
import type { VersionComparer } from '../../reading/version-comparer.js';
import { kindOf } from '../../site/endpoints.js';
import type { Tables } from '../../store/store.js';
import { type Fetched, type Finding, isContentAt } from '../../visit/results.js';
import { PageError, type Visit } from '../../visit/visit.js';
import { parseBan, TIME_IN_DOUBT } from '../bans.js';
import { type Declined, declined, type Fetcher } from '../fetcher.js';
import type { PlainRequests } from '../plain-requests.js';
import { HostTemplates, isTrusted, type Learned } from './host-templates.js';
import { goneBy, htmlOf, inputsOfParse, looksLikeFile } from './served-page.js';
import { study, type Verdict } from './study.js';

/** While no template is trusted, so many renders of a host go first, and its other visits wait for each. */
const FIRST_TEACHERS = 6;
const LONGEST_WAIT = 3 * SECOND;
const LONGEST_WITHOUT_RENDER = 30 * DAY;
/** A template's 16th and 64th pages are rendered to check it, and then every 256th. */
const isSpotCheck = (count: number): boolean => count === 16 || count === 64 || count % 256 === 0;

/** Reads a page's HTML without a browser, where checked renders of its template have shown that the browser adds nothing. */
export class ParseFetcher implements Fetcher {
  readonly via = 'parse';
  readonly #hosts = new QuickLRU<HostId, HostTemplates>({ maxSize: 200 });

  constructor(
    private readonly deps: {
      store: Tables<'lessons' | 'inputs'>;
      requests: PlainRequests;
      extractor: Extractor;
      comparer: VersionComparer;
      clock: Clock;
      notice(message: string): void;
    },
  ) {}

  async fetch(visit: Visit): Promise<Fetched | Declined> {
    const { store, requests, clock } = this.deps;
    const { page } = visit;
    const ban = parseBan(visit, store, clock.now());
    if (ban) return declined(ban);
    if (page.requestUrl.includes('#')) return noting('is a hash route, which only its app can draw');
    if (looksLikeFile(page.url)) return declined('it is likely a file, which would be fetched twice');
    const host = this.#hostOf(visit);
    const closed = host.closedTo(page.url);
    if (closed) return noting(`is like other pages of its folder, one of which ${closed}`);
    if (page.state !== 'queued' && page.state !== 'ok')
      return this.#decline(visit, 'it had no content at its last visit');

    while (host.teacher && !host.hasTrusted) await visit.waitFor(host.teacher);
    if (!host.hasTrusted) {
      if (host.isPromising(page.url) && host.teachers < FIRST_TEACHERS) this.#goFirst(host, visit);
      return this.#decline(visit, 'no checked render vouches for its template yet');
    }
    if (!requests.hasDocument(visit) && host.takesRest())
      return this.#decline(visit, "too many of its host's pages have needed a render");
    const answer = await this.#parse(visit, host);
    host.noteTry(answer.kind !== 'declined');
    return answer;
  }

  async #parse(visit: Visit, host: HostTemplates): Promise<Fetched | Declined> {
    const { requests, extractor } = this.deps;
    const { page, settings, deadline } = visit;
    const reply = await requests.document(visit);
    // The browser may get through where a plain request does not, but a request to slow down holds for both.
    if (reply.kind === 'failure')
      return reply.status || reply.fault === 'no-answer' ? reply : this.#decline(visit, reply.reason);
    // A host that has served its pages to plain requests is believed when it says that a new one is missing.
    const gone = page.state === 'queued' && host.hasParsed ? goneBy(page.requestUrl, reply) : undefined;
    if (gone) return gone;
    const html = htmlOf(reply);
    if (html === undefined) return this.#decline(visit, 'its URL answers with no plain web page');

    const served = { url: page.requestUrl, html, rules: settings.rules };
    const attempt = (): Promise<Parsed> =>
      host
        .withTemplate<Parsed>((given) => THREAD_POOL.run('parsePage', { ...served, ...given }, deadline.signal))
        .catch((error: unknown) => ({ kind: 'unparsable', reason: faultIn(error) }));
    let parsed = await attempt();
    if (parsed.kind === 'new' && host.teacher) parsed = await visit.waitFor(host.teacher).then(attempt);
    if (parsed.kind === 'new' && !host.teacher) this.#goFirst(host, visit);
    if (parsed.kind !== 'parsed') return this.#decline(visit, `it ${parsed.reason}`, parsed.kind === 'new');
    const learned = host.templates.get(parsed.key);
    if (!learned || !isTrusted(learned) || isSpotCheck(++learned.parsed))
      return this.#decline(visit, 'its template is due for a check', true);

    const residue = parsed.residue && `${parsed.key} ${parsed.residue}`;
    const inputs = { ...inputsOfParse(served, reply, learned), residue };
    const load = { kind: 'page', via: this.via, ...parsed.page, inputs } as const;
    const extracted = await extractor.extract(load, visit);
    const doubt = isContentAt(page.url, extracted) && !extracted.softError ? undefined : 'it may be an error page';
    const reason = doubt ?? (page.state === 'ok' ? await this.#doubtAboutRevisit(visit, load, learned) : undefined);
    return reason === undefined ? load : this.#decline(visit, reason, true);
  }

  async #doubtAboutRevisit(
    visit: Visit,
    load: Extract<Fetched, { kind: 'page' }>,
    { assets }: Learned,
  ): Promise<string | undefined> {
    const { store, extractor, comparer, clock } = this.deps;
    const row = store.inputs.get(visit.page.id);
    if (!row || clock.now() - row.drawnAt > LONGEST_WITHOUT_RENDER) return 'it is due for a render';
    const extracted = await extractor.extract(load, visit);
    const settled = isContentAt(visit.page.url, extracted) && (await comparer.settledBy(visit, extracted));
    if (!settled) return 'a parse alone reports no change';
    const [before, now] = [row.inputs.residue, load.inputs?.residue];
    if (settled === 'vouched' || now === undefined || now === before) return undefined;
    // A deploy rewrites a page's inline data. Without one, other data may make its scripts do otherwise.
    const known = new Set(row.inputs.replies.map(({ url }) => url));
    const isDeploy = before
      ? before.split(' ', 1)[0] !== now.split(' ', 1)[0]
      : known.size > 0 && [...assets.values()].some(({ url, role }) => role === 'code' && !known.has(url));
    return isDeploy ? undefined : 'the data in its scripts has changed';
  }

  /** The render that takes the parse's place teaches the template, or checks it. */
  #decline(visit: Visit, reason: string, needsRender = false): Declined {
    return declined(reason, { needsRender, learn: (finding) => this.#learn(visit, finding) });
  }

  async #learn(visit: Visit, finding: Finding): Promise<Finding> {
    const { extracted } = finding;
    const { url } = visit.page;
    if (!isContentAt(url, extracted) || extracted.via !== 'render') return finding;
    const host = this.#hostOf(visit);
    const studied = host.studying.then(() => study(host, extracted, visit.deadline.signal));
    host.studying = studied.catch(() => {});
    const { unparsable, refuted, residue } = await studied.catch(
      (error: unknown): Verdict => ({ unparsable: faultIn(error) }),
    );
    host.noteRender(url, unparsable);
    if (refuted && refuted.parsed > 0)
      this.#distrust(visit, `${url} ${unparsable}, although its template vouched for it`);
    const inputs = extracted.inputs && { ...extracted.inputs, residue };
    return { ...finding, extracted: { ...extracted, inputs }, unparsable };
  }

  #distrust({ page }: Visit, reason: string): void {
    const { store, clock, notice } = this.deps;
    store.lessons.set(page.hostId, 'no-parse', kindOf(page.url), clock.now(), reason);
    store.inputs.doubtUnchecked(page.hostId, clock.now() - TIME_IN_DOUBT);
    notice(`Pages like ${page.url} are rendered from now on, and those that were parsed are read again.`);
  }

  #goFirst(host: HostTemplates, { ended }: Visit): void {
    host.teachers++;
    host.teacher = within(LONGEST_WAIT, ended)
      .catch(() => {})
      .then(() => {
        host.teacher = undefined;
      });
  }

  #hostOf({ page: { hostId }, freshSince }: Visit): HostTemplates {
    const known = this.#hosts.get(hostId);
    const host = known && known.freshSince >= freshSince ? known : new HostTemplates(freshSince);
    this.#hosts.set(hostId, host);
    return host;
  }
}

/** Declines, and has the reason kept for `why`. It ends the sentence "It …". */
function noting(unparsable: string): Declined {
  return declined(`it ${unparsable}`, { learn: async (finding) => ({ ...finding, unparsable }) });
}

/** A page that is too much for the parser is still a page for the browser. */
function faultIn(error: unknown): string {
  if (error instanceof PageError) return 'could not be read without a browser';
  throw error;
}
