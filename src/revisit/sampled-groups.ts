import { clamp } from '../model/clamp.js';
import type { Observation, PageId } from '../model/page.js';
import { Bursts, excessAge, expectedChanges, Habits } from './bursts.js';
import { changeRate, historyText } from './change-rate.js';
import { familyOf } from './family.js';
import { everyOther, type Features, featuresOf, latestOf, Space } from './features.js';
import { meanOf, type Point, squaredDistance } from './k-means.js';
import type { Estimate, Explanation, Policy, PolicyContext } from './policy.js';
import { REPLANNED, REPLANNED_IF_CHANGED, Rota } from './rota.js';

interface Described {
  readonly page: PageId;
  readonly site: string;
  readonly features: Features;
}

interface Label {
  readonly name: string;
  /** The page's own changes helped to choose the group. */
  readonly isByMotion?: boolean;
}

/** Finds groups among some pages. Returns a function that names a page's own group within its site, then others that it counts for. */
export type Grouping = (pages: readonly Described[], space: Space) => (page: Described) => readonly Label[];

interface Group {
  readonly name: string;
  /** The site, for a group within one. */
  readonly parent: Group | undefined;
  readonly sample: ReadonlySet<PageId>;
  readonly evidence: string;
  readonly rate: number;
  readonly rota: Rota;
  bursts: Bursts | undefined;
}

/** Groups are found among this many pages, spread evenly. The others are placed in them one by one. */
const MOST_GROUPED = 2000;
const MOST_SAMPLED = 200;
/** The site's rate weighs as much as this many changes in the sample. */
const GROUP_PRIOR = 4;

/**
 * Gives each group of pages the rate of its sample, the few pages nearest its centre, and brings the group forward when
 * the sample changes. Each site is a group, and `grouping` may divide it. It regroups as time passes or the site grows.
 */
export function sampledGroups(context: PolicyContext, grouping: Grouping): Policy {
  const { period, historyOf, urlOf } = context;
  const births = new Map<PageId, number | undefined>();
  const placed = new Map<PageId, Group>();
  const everyPage = new Rota();
  const habits = new Habits();
  let sites = new Map<string, Group>();
  let sampled = new Set<PageId>();
  let place: ((page: Described) => Group) | undefined;
  let last = { at: -Infinity, pages: 0 };
  let firstAt = Infinity;

  const described = (page: PageId, now: number): Described => ({
    page,
    site: familyOf(urlOf(page))[0] as string,
    features: featuresOf(page, now - (births.get(page) ?? -Infinity), context),
  });

  const regroup = (now: number): ((page: Described) => Group) => {
    const stride = Math.ceil(births.size / MOST_GROUPED);
    const pages = [...births.keys()].filter((_, index) => index % stride === 0).map((page) => described(page, now));
    const space = new Space(pages.map(({ features }) => features));
    const labelsOf = grouping(pages, space);
    const members = new Map<string, [PageId, Point][]>();
    for (const one of pages.filter(({ page }) => historyOf(page).length > 0))
      for (const label of [undefined, ...labelsOf(one)]) {
        const key = keyOf(one.site, label);
        if (!members.has(key)) members.set(key, []);
        members.get(key)?.push([one.page, space.still(one.features)]);
      }
    const overall = changeRate(
      pages.flatMap(({ page }) => latestOf(historyOf(page))),
      period(),
    );

    const groupFrom = (site: string, label: Label | undefined, wider: Group | undefined): Group => {
      const sample = sampleOf(members.get(keyOf(site, label)) ?? [], stride);
      const seen = sample.flatMap((page) =>
        label?.isByMotion ? everyOther(historyOf(page), 0) : latestOf(historyOf(page)),
      );
      for (const page of sample) sampled.add(page);
      return {
        name: label?.name ?? site,
        parent: wider,
        sample: new Set(sample),
        evidence: historyText(seen),
        rate: changeRate(seen, Math.LN2 / (wider?.rate ?? overall), wider ? GROUP_PRIOR : 1),
        rota: new Rota(),
        bursts: wider ? undefined : before.get(site)?.bursts,
      };
    };
    const [before, within] = [sites, new Map<string, Group>()];
    [sites, sampled, last] = [new Map(), new Set(), { at: now, pages: births.size }];
    const put = (one: Described): Group => {
      const site = sites.get(one.site) ?? groupFrom(one.site, undefined, undefined);
      sites.set(one.site, site);
      const [label] = labelsOf(one);
      const key = keyOf(one.site, label);
      const group = label ? (within.get(key) ?? groupFrom(one.site, label, site)) : site;
      within.set(key, group);
      placed.set(one.page, group);
      for (const { rota } of chainOf(group)) rota.add(one.page);
      return group;
    };
    placed.clear();
    for (const one of pages) put(one);
    return put;
  };

  const groupOf = (page: PageId, now: number): Group => {
    // Regrouping is more frequent at first, when each period adds much evidence.
    const pause = period() * clamp((now - firstAt) / period() / 4, 0.5, 8);
    if (!place || now - last.at >= pause || births.size > 2 * last.pages) place = regroup(now);
    return placed.get(page) ?? place(described(page, now));
  };

  const learn = (group: Group, observation: Observation): void => {
    const { at, interval } = observation;
    const all = chainOf(group).map((each) => {
      each.bursts ??= new Bursts(each.parent ? habits : new Habits());
      each.bursts.advance(observation, period(), each.rate, each.rota.size);
      return each.bursts;
    });
    const expected = expectedChanges(all, group.rate, at - interval, at);
    for (const bursts of all) bursts.learn(observation, group.rate, expected);
  };

  return {
    joined(page, bornAt): void {
      if (births.has(page)) return;
      births.set(page, bornAt);
      everyPage.add(page);
    },
    observed(page, observation): PageId[] {
      firstAt = Math.min(firstAt, observation.at);
      const group = placed.get(page);
      if (!group) return everyPage.take(REPLANNED);
      if (sampled.has(page)) learn(group, observation);
      const count = sampled.has(page) && observation.changed ? REPLANNED_IF_CHANGED : REPLANNED;
      return [...everyPage.take(1), ...chainOf(group).flatMap(({ rota }) => rota.take(count))];
    },
    estimate(page, now, checkedAt): Estimate {
      if (firstAt === Infinity) return { rate: changeRate([], period()) };
      const group = groupOf(page, now);
      const all = chainOf(group)
        .map(({ bursts }) => bursts)
        .filter((bursts) => bursts !== undefined);
      return { rate: group.rate, excess: excessAge(all, group.rate, checkedAt, now) };
    },
    explain(page, now): Explanation {
      const { name, sample, evidence } = groupOf(page, now);
      const own = sample.has(page) ? ', this one among them' : '';
      return { evidence: `the ${sample.size} pages nearest the group's centre${own}: ${evidence}`, group: name };
    },
  };
}

function keyOf(site: string, label: Label | undefined): string {
  return `${site} ${label?.name ?? ''}`;
}

/** A group, and its site if it is not one. */
function chainOf(group: Group): Group[] {
  return group.parent ? [group, group.parent] : [group];
}

/** The √n pages nearest the centre of a group of n, of which one in `stride` is given. */
function sampleOf(points: readonly (readonly [PageId, Point])[], stride: number): PageId[] {
  const centre = meanOf(points.map(([, point]) => point));
  return points
    .map(([page, point]) => ({ page, away: squaredDistance(point, centre) }))
    .sort((a, b) => a.away - b.away)
    .slice(0, Math.min(Math.ceil(Math.sqrt(points.length * stride)), MOST_SAMPLED))
    .map(({ page }) => page);
}
