import { sizeOf, textOf } from '../model/block.js';
import type { PolicyName } from '../model/choices.js';
import { LIMITS } from '../model/limits.js';
import { type PageId, shownDepth } from '../model/page.js';
import type { Among } from '../model/watch.js';
import { POLICIES } from '../revisit/policies.js';
import type { Policy, Traits } from '../revisit/policy.js';
import type { Tables } from '../store/store.js';

export type PolicyTables = Tables<'changes' | 'pages' | 'ranks' | 'schedule' | 'versions' | 'visits'>;

const TEXT_FOR_LIKENESS = 2000;

/** A policy that reads a storage. It knows nothing until it is taught. */
export function policyIn(store: PolicyTables, name: PolicyName, period: () => number): Policy {
  return POLICIES[name]({
    period,
    urlOf: (page) => store.pages.urlOf(page),
    historyOf: (page) => store.visits.observationsOf(page),
    importanceOf: (page) => store.ranks.importanceOf(page),
    sizeOf: (page) => store.versions.packedSize(page),
    traitsOf: (page) => traitsOf(store, page),
    impactsOf: (page) => store.changes.impactsOf(page),
  });
}

export function tellWatchedPages(policy: Policy, store: PolicyTables, pages?: Among): void {
  if (policy.joined)
    for (const [page, bornAt] of store.schedule.births(pages)) policy.joined(page, bornAt ?? undefined);
}

/** Tells a policy the watched pages and the latest revisits again, so that no policy needs a storage format. */
export function teach(policy: Policy, store: PolicyTables, pages?: Among): void {
  tellWatchedPages(policy, store, pages);
  if (policy.observed)
    for (const { page, ...observation } of store.visits.latestObservations(LIMITS.visitsReplayed, pages))
      policy.observed(page, observation);
}

function traitsOf(store: PolicyTables, page: PageId): Traits {
  const { depth, version } = store.pages.get(page);
  const latest = store.versions.latestContent(page);
  const [characters, images] = sizeOf(latest?.blocks ?? []);
  const [first, now] = store.ranks.span(page);
  const earliest = version > 1 ? store.versions.earliestSize(page) : [characters, images];
  const before = [...earliest, first.linksIn, first.linksOut, first.importance];
  const after = [characters, images, now.linksIn, now.linksOut, now.importance];
  return {
    characters,
    images,
    depth: shownDepth(depth),
    linksIn: now.linksIn,
    linksOut: now.linksOut,
    text: textOf(latest?.blocks ?? []).slice(0, TEXT_FOR_LIKENESS),
    drift: after.map((value, index) => Math.abs(Math.log1p(value) - Math.log1p(before[index] as number))),
  };
}
