import QuickLRU from 'quick-lru';
import type { RobotsCache } from '../../hosts/robots-cache.js';
import type { Clock } from '../../model/clock.js';
import type { HostId } from '../../model/page.js';
import type { Extractor } from '../../reading/extractor.js';
import type { Parsed } from '../../reading/parse/parse-tasks.js';
import { THREAD_POOL } from '../../reading/thread-pool.js';
import type { VersionComparer } from '../../reading/version-comparer.js';
import { kindOf } from '../../site/endpoints.js';
import type { Tables } from '../../store/store.js';
import { type Fetched, type Finding, isContentAt } from '../../visit/results.js';
import { doubtedSince, parseBan } from '../../visit/shortcut-bans.js';
import { PageError, type Visit } from '../../visit/visit.js';
import type { ClockTest } from '../clock-test.js';
import { type Declined, declined, type Fetcher } from '../fetcher.js';
import type { PlainRequests } from '../plain-requests.js';
import { HostTemplates, isTrusted, type Learned } from './host-templates.js';
import { doubtAboutRevisit } from './revisit-check.js';
import { goneBy, htmlOf, inputsOfParse, looksLikeFile } from './served-page.js';
import { digestOf, study, type Verdict } from './study.js';
import { TemplateStore } from './template-store.js';

/** A page that is parsed in vain is asked for twice, which a shorter run would not earn back. */
const LEAST_PAGES = 10;
/** A page waits for so many other pages' renders before it has its own. */
const MOST_WAITS = 4;
/** A template's 64th page is rendered to check it, and then every 256th. So is its 16th, if it has had few checks. */
const isSpotCheck = ({ parsed, passes }: Learned): boolean =>
  (parsed === 16 && passes < 4) || parsed === 64 || parsed % 256 === 0;

/** Reads a page's HTML without a browser, where checked renders of its template have shown that the browser adds nothing. */
export class ParseFetcher implements Fetcher {
  readonly via = 'parse';
  readonly #hosts = new QuickLRU<HostId, HostTemplates>({ maxSize: 200 });
  readonly #stored: TemplateStore;

  constructor(
    private readonly deps: {
      store: Tables<'lessons' | 'inputs'>;
      requests: PlainRequests;
      robots: RobotsCache;
      extractor: Extractor;
      comparer: VersionComparer;
      clockTest: ClockTest;
      clock: Clock;
      isSignedIn(url: string): boolean;
      /** How many pages the run has visited or has waiting. */
      pagesInRun(): number;
      notice(message: string): void;
    },
  ) {
    this.#stored = new TemplateStore(deps);
  }

  async fetch(visit: Visit): Promise<Fetched | Declined> {
    const { store, requests, isSignedIn, pagesInRun, clock } = this.deps;
    const { page } = visit;
    const ban = parseBan(visit, store, clock.now());
    if (ban) return declined(ban);
    if (page.requestUrl.includes('#')) return noting('is a hash route, which only its app can draw');
    if (looksLikeFile(page.url)) return noting('has the name of a file, which would be fetched twice');
    if (isSignedIn(page.url)) return noting('is behind a sign-in, which the site may renew on any page');
    const host = this.#hostOf(visit);
    const closed = host.closedTo(page.url);
    if (closed) return noting(`is like other pages of its folder, one of which ${closed}`);
    if (page.state !== 'queued' && page.state !== 'ok')
      return this.#decline(visit, 'it had no content at its last visit');

    if (!requests.hasDocument(visit) && pagesInRun() < LEAST_PAGES)
      return this.#decline(visit, 'the run is too short to gain by it');

    while (host.teacher && !host.hasTrusted) await visit.waitFor(host.teacher);
    if (!host.hasTrusted) {
      // A template learns from a full render, and not from a route. A host's first page may still try a route.
      const needsRender = host.letTeach(visit) && host.templates.size > 0;
      return this.#decline(visit, 'no checked render vouches for its template yet', needsRender);
    }
    if (!requests.hasDocument(visit) && host.takesRest())
      return this.#decline(visit, "too many of its host's pages have needed a render");
    const answer = await this.#parse(visit, host);
    host.noteTry(answer.kind !== 'declined');
    return answer;
  }

  async #parse(visit: Visit, host: HostTemplates): Promise<Fetched | Declined> {
    const { requests, extractor, comparer, clockTest } = this.deps;
    const { page } = visit;
    const reply = await requests.document(visit);
    // The browser may get through where a plain request does not, but a server's trouble holds for both.
    if (reply.kind === 'failure')
      return reply.status || reply.fault === 'no-answer' ? reply : this.#decline(visit, reply.reason);
    // A host that has served its pages to plain requests is believed when it says that a new one is missing.
    const gone = page.state === 'queued' && host.hasParsed ? goneBy(page.requestUrl, reply) : undefined;
    const html = htmlOf(reply);
    if (html === undefined) return gone ?? this.#decline(visit, 'its URL answers with no plain web page');

    let read = await this.#read(visit, host, html);
    for (let waits = 0; read.kind === 'new' && host.teacher && waits < MOST_WAITS; waits++)
      read = await visit.waitFor(host.teacher).then(() => this.#read(visit, host, html));
    if (read.kind !== 'parsed')
      return this.#decline(visit, `it ${read.reason}`, read.kind === 'new' && host.letTeach(visit));
    const { key, learned } = read;
    learned.parsed++;
    if (isSpotCheck(learned)) return this.#decline(visit, 'its template is due for a check', true);
    this.#stored.save(visit, key, learned);

    const inputs = {
      ...inputsOfParse(page.requestUrl, html, reply, learned),
      residue: read.residue && `${key} ${read.residue}`,
    };
    const load = { kind: 'page', via: this.via, ...read.page, inputs } as const;
    const extracted = await extractor.extract(load, visit);
    if (!isContentAt(page.url, extracted) || extracted.softError)
      return this.#decline(visit, 'it may be an error page', true);
    if (page.state !== 'ok') return load;
    const doubt = await doubtAboutRevisit(visit, extracted, html, this.deps);
    if (doubt) return this.#decline(visit, doubt, true);
    // The test holds a load against the stored version, which a vouched edit has left behind.
    const tested =
      (await comparer.settledBy(visit, extracted)) === 'same' ? await clockTest.run(visit, inputs) : undefined;
    return tested === undefined || tested.kind === 'unchanged' ? load : tested;
  }

  /** A page that no trusted template vouches for is `new`. */
  async #read(
    visit: Visit,
    host: HostTemplates,
    html: string,
  ): Promise<Exclude<Parsed, { key: string }> | (Parsed & { key: string; learned: Learned })> {
    const parsed = await parseUnder(host, visit, visit.page.requestUrl, html);
    if (parsed.kind !== 'parsed') return parsed;
    const learned = host.templates.get(parsed.key);
    if (!learned || !isTrusted(learned))
      return { kind: 'new', reason: 'has a template that is yet to pass its checks' };
    if (!(await this.#isServedAlike(visit, host, learned)))
      return { kind: 'new', reason: 'is on a site that may send a browser other pages than it sends a plain request' };
    if (await this.#stored.isCurrent(visit, learned)) return { ...parsed, learned };
    if (host.templates.get(parsed.key) === learned) host.templates.delete(parsed.key);
    this.#stored.forget(visit, parsed.key);
    return { kind: 'new', reason: 'has scripts or styles that have changed' };
  }

  /** A template learns from what the browser was sent. Before it is used, one of those pages is asked for without the browser. */
  async #isServedAlike(visit: Visit, host: HostTemplates, learned: Learned): Promise<boolean> {
    const { requests } = this.deps;
    const { sample } = learned;
    if (!sample) return true;
    const compare = async (): Promise<boolean> => {
      const reply = await requests.sendInTurn(visit, { url: sample.url, role: 'document' });
      const html = reply.kind === 'reply' ? htmlOf(reply) : undefined;
      const parsed = html === undefined ? undefined : await parseUnder(host, visit, sample.url, html);
      return parsed?.kind === 'parsed' && digestOf(parsed.page.extraction) === sample.digest;
    };
    // The visit that asks may end before it has the answer, which must not end the others.
    learned.sampling ??= compare().catch(() => false);
    const isAlike = await visit.waitFor(learned.sampling);
    if (isAlike) learned.sample = undefined;
    return isAlike;
  }

  /** The render that takes the parse's place teaches the template, or checks it. */
  #decline(visit: Visit, reason: string, needsRender = false): Declined {
    return declined(reason, { needsRender, learn: (finding) => this.#learn(visit, finding) });
  }

  async #learn(visit: Visit, finding: Finding): Promise<Finding> {
    const { extracted } = finding;
    const { url } = visit.page;
    if (!isContentAt(url, extracted) || extracted.snapshot.file || extracted.via !== 'render') return finding;
    const host = this.#hostOf(visit);
    const studied = host.studying.then(() => study(host, extracted, visit.deadline.signal));
    host.studying = studied.catch(() => {});
    const verdict = await studied.catch((error: unknown): Verdict => ({ unparsable: faultIn(error) }));
    const { unparsable, dropped, hasMisled, residue } = verdict;
    host.noteRender(url, unparsable);
    if (dropped) this.#stored.forget(visit, dropped);
    if (hasMisled) this.#distrust(visit, `${url} ${unparsable}, although its template vouched for it`);
    const inputs = extracted.inputs && { ...extracted.inputs, residue };
    return { ...finding, extracted: { ...extracted, inputs }, unparsable };
  }

  #distrust(visit: Visit, reason: string): void {
    const { page } = visit;
    const { store, clock, notice } = this.deps;
    store.lessons.set(page.hostId, 'no-parse', kindOf(page.url), clock.now(), reason);
    store.inputs.doubt(page.hostId, this.via, doubtedSince(visit, clock.now()));
    notice(`Pages like ${page.url} are rendered from now on, and those that were parsed are read again.`);
  }

  #hostOf(visit: Visit): HostTemplates {
    const known = this.#hosts.get(visit.page.hostId);
    if (known && known.freshSince >= visit.freshSince) return known;
    const host = new HostTemplates(visit.freshSince);
    this.#stored.restore(visit, host);
    this.#hosts.set(visit.page.hostId, host);
    return host;
  }
}

function parseUnder(
  host: HostTemplates,
  { settings: { rules }, deadline }: Visit,
  url: string,
  html: string,
): Promise<Parsed> {
  return host
    .withTemplate<Parsed>((given) => THREAD_POOL.run('parsePage', { url, html, rules, ...given }, deadline.signal))
    .catch((error: unknown): Parsed => ({ kind: 'unparsable', reason: faultIn(error) }));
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
