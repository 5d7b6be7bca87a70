import type { Frontier } from '../../frontier/frontier.js';
import type { PageId } from '../../model/page.js';
import type { TypedSeed } from '../../model/range.js';
import { type Address, siteOf } from '../../model/url.js';
import type { CrawlOrder } from '../../planning/crawl-order.js';
import type { AnyStrategy } from '../../planning/ordering.js';
import type { Scheduler } from '../../planning/scheduler.js';
import type { Depths } from '../../record/depths.js';
import type { Intake } from '../../record/intake.js';
import { applyRetention } from '../../record/retention.js';
import type { Scope } from '../../site/scope.js';
import type { PageStub } from '../../store/pages.js';
import type { SourceIntake } from '../../sweep/source-intake.js';
import { applyChangedSettings } from './changed-settings.js';
import { type ExampleParts, readExamples } from './examples.js';
import type { Prepared } from './prepare.js';
import { chooseSchemes, hasAnsweredIn, noteRange, vouchForTyped } from './seeds.js';

export interface StartParts extends Omit<ExampleParts, 'store' | 'settings'> {
  readonly scope: Scope;
  readonly depths: Depths;
  readonly intake: Intake;
  readonly sourceIntake: SourceIntake;
  readonly frontier: Frontier<AnyStrategy>;
  readonly order: CrawlOrder;
  readonly scheduler: Scheduler;
}

/** Takes in the examples and seeds, applies changed settings to what is stored, and fills the frontier. */
export async function start(prepared: Prepared, parts: StartParts): Promise<PageId[]> {
  const { store, settings, seeds: typed, ownStrategy } = prepared;
  const { intake } = parts;
  const { addresses, add } = await readySeeds(prepared, parts, typed);
  const typedBefore = (): string[] =>
    store.pages.seeds().flatMap(({ id, url }) => (store.pages.get(id).foundOn === null ? url : []));
  try {
    prepared.credentials.assign(
      addresses.map(({ url }) => url),
      typedBefore,
    );
    if (settings.strategy === 'topic' && !ownStrategy) await readExamples({ ...parts, store, settings });
  } catch (error) {
    // Kept, a mistyped example would fail every later run.
    prepared.undoSettings();
    throw error;
  }
  // A run that was stopped may have left depths too great, and a new limit must see the true ones.
  parts.depths.settle();
  const given = store.transaction(() => {
    const pages = add();
    applyChangedSettings(store, intake, settings, ownStrategy !== undefined);
    applyRetention(store, settings);
    return pages;
  });
  parts.scheduler.replanIfNeeded();
  parts.order.resume();
  await parts.sourceIntake.takeRanges();
  // A range has gaps, so a crawl that has pages does not fail by its first number.
  const isByRange = typed.length > 0 ? typed.some(({ range }) => range) : store.sources.ranges().length > 0;
  if (isByRange && store.pages.hasEverStored()) return [];
  return (given.length > 0 ? given : store.pages.seeds()).map(({ id }) => id);
}

/** Takes more seeds into a run that has started. */
export async function takeSeeds(
  prepared: Prepared,
  parts: StartParts,
  typed: readonly TypedSeed[],
): Promise<PageStub[]> {
  const { store } = prepared;
  const { add } = await readySeeds(prepared, parts, typed);
  const seeds = store.transaction(() => {
    const pages = add();
    for (const page of pages) parts.frontier.seed(page);
    for (const site of new Set(pages.map(({ url }) => siteOf(url)))) parts.intake.reconsiderSite(site);
    return pages;
  });
  await parts.sourceIntake.takeRanges();
  return seeds;
}

/** Asks the network what it must know of the seeds. `add` then stores them, in the caller's transaction. */
async function readySeeds(
  { store, settings }: Prepared,
  { scope, intake, guard, fetch }: StartParts,
  typed: readonly TypedSeed[],
): Promise<{ addresses: Address[]; add(): PageStub[] }> {
  const choices = typed.map((seed) => seed.choices);
  const mayBePrivate = await vouchForTyped(choices, guard);
  const addresses = await chooseSchemes(choices, hasAnsweredIn(store), fetch);
  const addOne = (address: Address, index: number): PageStub => {
    const range = typed[index]?.range;
    if (range) noteRange(store, scope, range, address);
    const seed = intake.addSeed(address);
    if (mayBePrivate.has(new URL(address.url).hostname)) store.pages.vouchFor([seed.id]);
    if (!guard.guards(address.url) && !settings.allowPrivate) store.hosts.setPrivate(seed.hostId, true);
    return seed;
  };
  return { addresses, add: () => addresses.map(addOne) };
}
