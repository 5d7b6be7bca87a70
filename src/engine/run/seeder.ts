import pLimit from 'p-limit';
import type { Frontier } from '../../frontier/frontier.js';
import type { Clock } from '../../model/clock.js';
import { LIMITS } from '../../model/limits.js';
import type { SkipReason } from '../../model/page.js';
import { readTypedSeeds, type TypedSeed } from '../../model/range.js';
import { DEFAULT_WATCH_ID } from '../../model/watch.js';
import type { FirstCrawl } from '../../record/first-crawl.js';
import type { Holdings } from '../../record/holdings.js';
import type { Intake } from '../../record/intake.js';
import { dropSeeds } from '../../record/release.js';
import { rescope } from '../../record/rescope.js';
import { applyRetention } from '../../record/version-writer.js';
import type { LiveWatch, LiveWatches } from '../../settings/live-watches.js';
import { widen } from '../../settings/watch-scope.js';
import type { PageStub } from '../../store/pages.js';
import type { Tables } from '../../store/store.js';
import type { Identities } from './identities.js';
import { type ResolvedSeed, resolveSeeds } from './seeds.js';

export type SeederTables = Tables<
  'transaction' | 'pages' | 'hosts' | 'links' | 'holders' | 'watches' | 'sources' | 'notes' | 'versions' | 'changes'
>;

/** Seeds that are ready to be stored. */
export interface Seeding {
  readonly watch: LiveWatch;
  readonly seeds: readonly (ResolvedSeed & Pick<TypedSeed, 'range'>)[];
  /** Set if they come from the settings file: all that it lists. */
  readonly listed?: readonly string[];
  /** They take the place of the watch's earlier seeds. */
  readonly replaces?: boolean;
}

const WATCHES_AT_ONCE = 64;

/** Brings the database in line with the watches' seeds and scopes. */
export class Seeder {
  constructor(
    private readonly deps: {
      store: SeederTables;
      watches: LiveWatches;
      identities: Identities;
      holdings: Holdings;
      intake: Intake;
      frontier: Frontier;
      firstCrawl: FirstCrawl;
      clock: Clock;
    },
  ) {}

  /** This may ask a seed's host whether it has https. */
  async resolve(watch: LiveWatch, typed: readonly TypedSeed[]): Promise<Seeding> {
    const { store, identities } = this.deps;
    const { network, http } = identities.of(watch);
    const resolved = await resolveSeeds(
      typed.map(({ choices }) => choices),
      network.guard,
      http.fetch,
      store,
    );
    return { watch, seeds: resolved.map((seed, index) => ({ ...seed, range: typed[index]?.range })) };
  }

  /** The seeds that the settings file has gained since a run last looked. A watch that is not served keeps its own waiting. */
  resolveListed(): Promise<Seeding[]> {
    const { store, watches, identities } = this.deps;
    const taken = new Map(store.watches.all().map(({ id, listedSeeds }) => [id, listedSeeds]));
    const changed = watches.served.filter(({ id, seeds }) => seeds && JSON.stringify(seeds) !== taken.get(id));
    return pLimit(WATCHES_AT_ONCE).map(changed, async (watch) => {
      const { id, seeds: listed = [], hasSeeds } = watch;
      const before = new Set<string>(JSON.parse(taken.get(id) ?? '[]'));
      const now = new Set(listed);
      const replaces = hasSeeds && (before.size === 0 || [...before].some((seed) => !now.has(seed)));
      const typed = readTypedSeeds(listed.filter((seed) => replaces || !before.has(seed)));
      const seeding = await this.resolve(watch, typed);
      const guessed = seeding.seeds.filter((_, index) => typed[index]?.choices.length !== 1);
      if (guessed.length > 0) identities.credentialsOf(watch).allowPlain(guessed.map(({ url }) => url));
      return { ...seeding, listed, replaces };
    });
  }

  /** Stores seeds, and looks again at the pages of each watch whose seeds or settings have changed. Returns each seeding's pages. */
  apply(seedings: readonly Seeding[]): PageStub[][] {
    const { store, watches, intake } = this.deps;
    return store.transaction(() => {
      // A watch may have been removed while its seeds were resolved.
      const added = seedings.map((seeding) =>
        watches.get(seeding.watch.id) === seeding.watch ? this.#add(seeding) : [],
      );
      const replaced = new Set(seedings.flatMap(({ watch, replaces }) => (replaces ? watch : [])));
      const seeded = new Set(seedings.flatMap(({ watch, listed }) => (listed ? watch : [])));
      const lifted = new Set<SkipReason>();
      let hasRescoped = false;
      for (const watch of watches.served.filter((one) => one.hasSeeds || replaced.has(one))) {
        if (this.#followScope(watch, replaced.has(watch), seeded.has(watch))) hasRescoped = true;
        const { allowPrivate, allowTraps } = watch.settings;
        const notes = store.notes.of(watch.id);
        notes.whenChanged('private', allowPrivate, () => allowPrivate && lifted.add('private'));
        notes.whenChanged('traps', allowTraps, () => allowTraps && lifted.add('trap'));
      }
      if (hasRescoped) watches.reread();
      intake.lift(...lifted);
      return added;
    });
  }

  /** Drops the history that is past each watch's limits. */
  applyRetention(): void {
    const { store, watches, clock } = this.deps;
    for (const watch of watches.served) {
      const { settings } = watch;
      if (settings.keepVersions === undefined && settings.keepFor === undefined) continue;
      const pages = watches.pagesOf(watch);
      if (!pages) applyRetention(store, settings, clock.now());
      else
        for (const page of store.pages.visited(pages))
          applyRetention(store, watches.settingsFor(page), clock.now(), page.id);
    }
  }

  /** A seed that robots.txt forbade has no next visit, so each run asks again. */
  retryForbidden(): void {
    const { store, watches, intake } = this.deps;
    const isNamed = ({ id, isServed }: LiveWatch): boolean => isServed && id !== DEFAULT_WATCH_ID;
    if (!watches.all.some(isNamed)) return;
    for (const seed of store.pages.seeds())
      if (seed.skipReason === 'robots' && watches.holdersOf(seed).some(isNamed)) intake.requeue(seed);
  }

  #add({ watch, seeds, listed, replaces }: Seeding): PageStub[] {
    const { store, watches, identities, intake, frontier } = this.deps;
    if (replaces) {
      dropSeeds(store, watch.id);
      store.notes.of(watch.id).set('scope', null);
      watches.reread(watch);
    }
    if (listed) store.watches.update(watch.id, { listedSeeds: JSON.stringify(listed) });
    const { guard } = identities.of(watch).network;
    return seeds.map(({ mayBePrivate, range, ...address }) => {
      if (range) this.#addRange(watch, range, address.url);
      const page = intake.addSeed(watch, address);
      if (mayBePrivate) store.pages.vouchFor([page.id]);
      if (!guard.guards(address.url) && !watch.settings.allowPrivate) store.hosts.setPrivate(page.hostId, true);
      frontier.seed(page);
      frontier.advance(page);
      this.#followRedirects(watch, page);
      return page;
    });
  }

  /** A seed that is known to redirect will not be visited now, so it passes its standing on here. */
  #followRedirects(watch: LiveWatch, seed: PageStub): void {
    const { store, intake, frontier } = this.deps;
    let from = store.pages.get(seed.id);
    for (
      let hops = 0;
      from.state === 'redirected' && from.version === 0 && from.sameAs !== null && hops < LIMITS.redirects;
      hops++
    ) {
      const target = store.pages.get(from.sameAs);
      if (!watch.scope.isSeed(target.url)) frontier.seed(intake.addSeed(watch, target, from.id));
      from = target;
    }
  }

  /** Stores a range of URLs for the sweep, with the scheme that was chosen for its first URL. */
  #addRange(watch: LiveWatch, typed: string, first: string): void {
    const { hosts, sources, watches } = this.deps.store;
    const url = /^https?:/i.test(typed) ? typed : `${new URL(first).protocol}//${typed}`;
    if (watches.seededWith(url).includes(watch.id)) return;
    const seed = { watchId: watch.id, url, kind: 'range' } as const;
    watches.addSeed(seed);
    widen(watch.scope, seed);
    const source = sources.add({
      url,
      kind: 'range',
      hostId: hosts.idFor(first),
      isGuess: 0,
      isSeed: 1,
      isVouched: 0,
      nesting: 0,
    });
    sources.makeDue(source.id);
  }

  /** Returns whether the watch's seeds or scope had changed. */
  #followScope(watch: LiveWatch, hasLostSeeds: boolean, hasListedSeeds: boolean): boolean {
    const { store, holdings, intake, frontier, firstCrawl, clock } = this.deps;
    const { scope, include, exclude, maxDepth, maxPages } = watch.settings;
    const isNamed = watch.id !== DEFAULT_WATCH_ID;
    const seeds = isNamed ? [watch.seeds, maxPages] : store.watches.seeds(watch.id).length;
    return store.notes.of(watch.id).whenChanged('scope', [scope, include, exclude, maxDepth, seeds], () => {
      rescope(watch, hasLostSeeds, { store, holdings, intake, onQueued: (page) => frontier.queue(page) });
      // The sitemaps are read again, since what the scope refused of them was not recorded.
      for (const host of store.watches.hostsOf(watch.id)) store.sources.expire(host, clock.now(), clock.now());
      if (hasListedSeeds || (isNamed && store.pages.queuedHosts(store.holders.of(watch.id)).length > 0))
        firstCrawl.begin(watch);
    });
  }
}
