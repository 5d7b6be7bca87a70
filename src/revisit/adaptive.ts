import { clamp } from '../model/clamp.js';
import type { Observation, PageId } from '../model/page.js';
import { Bursts, excessAge, expectedChanges, Habits } from './bursts.js';
import { historyText } from './change-rate.js';
import type { Estimate, Policy, PolicyContext } from './policy.js';
import { type Family, RateModel } from './rate-model.js';
import { REPLANNED, REPLANNED_IF_CHANGED } from './rota.js';

/** A page on a streak changes this many times per period, and streaks make up this part of all changes. */
const STREAK_RATE = 4;
const PART_IN_STREAKS = 0.02;
/** A streak that is less likely than this is forgotten. */
const LEAST_STREAK = 1e-4;
/** A smaller group has too few pages to warn each other of a burst. */
const PAGES_FOR_BURSTS = 3;
/** Worth is the square root of importance, up to this factor either way. */
const MOST_FOR_IMPORTANCE = 4;

/**
 * Starts from the rates of `history`. Edits come in bursts, so what visits find nearby makes a page's copy count as
 * older or younger than it is. A few changes in a row count as a streak, which the rate alone would be slow to follow.
 */
export function adaptive(context: PolicyContext): Policy {
  const { period, historyOf, importanceOf } = context;
  const model = new RateModel(context);
  const bursts = new Map<Family, Bursts>();
  /** Those of the groups within each site. */
  const habits = new Map<Family, Habits>();
  /** The chance that a page is on a streak. */
  const streaks = new Map<PageId, number>();

  const familiesOf = (page: PageId): Family[] => {
    const families: Family[] = [];
    for (let family = model.familyOf(page); family; family = family.parent) {
      const { size } = family.rota;
      if (size >= PAGES_FOR_BURSTS && size !== family.parent?.rota.size) families.push(family);
    }
    return families;
  };
  const advanced = (family: Family, observation: Observation): Bursts => {
    let own = bursts.get(family);
    if (!own) {
      const site = family.site.family;
      if (!habits.has(site)) habits.set(site, new Habits());
      own = new Bursts(family === site ? new Habits() : (habits.get(site) as Habits));
      bursts.set(family, own);
    }
    own.advance(observation, period(), model.rateOfFamily(family), family.rota.size);
    return own;
  };
  const streakAfter = (before: number, { interval, changed }: Observation, rate: number, expected: number): number => {
    const prior = before + (1 - before) * Math.min((PART_IN_STREAKS * rate * interval) / STREAK_RATE, 0.5);
    const likelihood = (mean: number): number => (changed ? -Math.expm1(-mean) : Math.exp(-mean));
    const onStreak = prior * likelihood(expected + (STREAK_RATE * interval) / period());
    return onStreak / (onStreak + (1 - prior) * likelihood(expected)) || 0;
  };

  return {
    groupsByUrl: true,
    joined: (page, bornAt) => model.add(page, bornAt),

    observed(page, observation): PageId[] {
      const { at, interval, changed } = observation;
      const families = familiesOf(page);
      const groups = families.map((family) => advanced(family, observation));
      const rate = model.rateOf(page, at - interval);
      const expected = expectedChanges(groups, rate, at - interval, at);
      model.observe(page, observation, interval > 0 ? expected / (rate * interval) : 1);
      const before = streaks.get(page) ?? 0;
      // A page's own streak says nothing of its neighbours.
      for (const group of groups) group.learn(observation, rate, expected - Math.log1p(-0.98 * before));
      const streak = streakAfter(before, observation, rate, expected);
      if (streak > LEAST_STREAK) streaks.set(page, streak);
      else streaks.delete(page);
      return families.flatMap(({ rota }) => rota.take(changed ? REPLANNED_IF_CHANGED : REPLANNED));
    },

    estimate(page, now, checkedAt): Estimate {
      const usual = model.rateOf(page, checkedAt);
      const rate = usual + ((streaks.get(page) ?? 0) * STREAK_RATE) / period();
      const groups: Bursts[] = [];
      for (let family = model.familyOf(page); family; family = family.parent) {
        const own = bursts.get(family);
        if (own) groups.push(own);
      }
      return {
        rate,
        siteRate: model.siteRateOf(page),
        worth: clamp(Math.sqrt(importanceOf(page)), 1 / MOST_FOR_IMPORTANCE, MOST_FOR_IMPORTANCE),
        excess: (excessAge(groups, usual, checkedAt, now) * usual) / rate,
      };
    },

    explain: (page) => ({
      evidence: `${historyText(historyOf(page))}; ${importanceOf(page).toFixed(1)} times the mean importance`,
    }),
  };
}
