import { clamp } from '../model/clamp.js';
import type { Observation, PageId } from '../model/page.js';
import { changeRate, claimOf, historyText } from './change-rate.js';
import { everyOther, type Features, featuresOf, Space } from './features.js';
import { meanOf, type Point, squaredDistance } from './k-means.js';
import type { Estimate, Explanation, Policy, PolicyContext } from './policy.js';

export interface Described {
  readonly page: PageId;
  readonly features: Features;
}

/** Finds groups among some pages. Returns a function that names a page's own group, then others that it counts for. */
export type Grouping = (pages: readonly Described[], space: Space) => (page: Described) => readonly string[];

interface Group {
  readonly name: string;
  readonly samples: readonly PageId[];
  readonly rate: number;
}

/** Groups are found among this many pages, spread evenly. The others are placed in them one by one. */
const MOST_GROUPED = 2000;
const LEAST_SAMPLES = 10;
const SAMPLED_PART = 0.7;
const MOST_SAMPLES = 200;

/** Gives each group of pages the rate of the pages nearest its centre, and regroups as time passes or the site grows. */
export function sampledGroups(context: PolicyContext, grouping: Grouping): Policy {
  const { period, historyOf } = context;
  const births = new Map<PageId, number | undefined>();
  const placed = new Map<PageId, Group>();
  let place: ((page: Described) => Group) | undefined;
  let last = { at: -Infinity, pages: 0 };
  let firstAt = Infinity;

  const described = (page: PageId, now: number): Described => ({
    page,
    features: featuresOf(page, now - (births.get(page) ?? -Infinity), context),
  });
  const evidenceFrom = (samples: readonly PageId[]): Observation[] =>
    samples.flatMap((page) => everyOther(historyOf(page), 0));
  const groupFrom = (name: string, points: readonly (readonly [PageId, Point])[], prior: number): Group => {
    const centre = meanOf(points.map(([, point]) => point));
    const samples = points
      .map(([page, point]) => ({ page, away: squaredDistance(point, centre) }))
      .sort((a, b) => a.away - b.away)
      .slice(0, clamp(SAMPLED_PART * points.length, LEAST_SAMPLES, MOST_SAMPLES))
      .map(({ page }) => page);
    return { name, samples, rate: changeRate(evidenceFrom(samples), Math.LN2 / prior) };
  };

  const regroup = (now: number): ((page: Described) => Group) => {
    const stride = Math.ceil(births.size / MOST_GROUPED);
    const pages = [...births.keys()].filter((_, index) => index % stride === 0).map((page) => described(page, now));
    const space = new Space(pages.map(({ features }) => features));
    const namesOf = grouping(pages, space);
    const members = new Map<string, [PageId, Point][]>();
    for (const one of pages.filter(({ page }) => historyOf(page).length > 0))
      for (const name of namesOf(one)) {
        if (!members.has(name)) members.set(name, []);
        members.get(name)?.push([one.page, space.still(one.features)]);
      }
    const overall = changeRate(evidenceFrom(pages.map(({ page }) => page)), period());
    const groups = new Map([...members].map(([name, points]) => [name, groupFrom(name, points, overall)]));
    placed.clear();
    last = { at: now, pages: births.size };
    return (page) => {
      const [name = ''] = namesOf(page);
      return groups.get(name) ?? { name, samples: [], rate: overall };
    };
  };

  const groupOf = (page: PageId, now: number): Group => {
    // Regrouping is more frequent at first, when each period adds much evidence.
    const pause = period() * clamp((now - firstAt) / period() / 4, 0.5, 8);
    if (!place || now - last.at >= pause || births.size > 2 * last.pages) place = regroup(now);
    const group = placed.get(page) ?? place(described(page, now));
    placed.set(page, group);
    return group;
  };

  return {
    joined: (page, bornAt) => void births.set(page, bornAt),
    observed(_, { at }): PageId[] {
      firstAt = Math.min(firstAt, at);
      return [];
    },
    estimate(page, now): Estimate {
      const rate = firstAt === Infinity ? changeRate([], period()) : groupOf(page, now).rate;
      return { rate, weight: claimOf(rate * period()) };
    },
    explain(page, now): Explanation {
      const { name, samples } = groupOf(page, now);
      const evidence = historyText(evidenceFrom(samples));
      const own = samples.includes(page) ? ', this one among them' : '';
      return { evidence: `the ${samples.length} pages nearest the group's centre${own}: ${evidence}`, group: name };
    },
  };
}
