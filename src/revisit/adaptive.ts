import { clamp } from '../model/clamp.js';
import { DAY } from '../model/duration.js';
import type { PageId } from '../model/page.js';
import { claimOf, historyText } from './change-rate.js';
import { Activity, STEPS, Tally } from './evidence.js';
import { familyOf } from './family.js';
import type { Estimate, Policy, PolicyContext } from './policy.js';

/** The weight of each prior, in changes: for a page, for a group, and for one time step's activity. */
const PAGE_PRIOR = 2;
const GROUP_PRIOR = 3;
const STEP_PRIOR = 0.2;
const STEPS_PER_PERIOD = 8;
/** A site-wide edit also hits pages that seldom change, so this part of a page's burst rate comes from its group. */
const GROUP_PART_IN_BURSTS = 0.25;
/** In each of its groups, the pages that are planned again after a visit that found a change, and after one that did not. */
const REPLANNED_IF_CHANGED = 20;
const REPLANNED_IF_SAME = 3;
/** A page on a streak changes this many times per period, and streaks make up this part of a group's changes. */
const STREAK_RATE = 4;
const PART_IN_STREAKS = 0.3;
/** Importance counts by its fourth root, up to this factor either way. */
const MOST_FOR_IMPORTANCE = 2;

interface Group {
  readonly tally: Tally;
  readonly pages: PageId[];
  activity: Activity | undefined;
  /** Its pages are planned again in turn, and this one is next. */
  next: number;
}

interface Member {
  /** Widest first. */
  readonly groups: readonly Group[];
  readonly tally: Tally;
  /** The chance that it is on a streak. */
  streak: number;
}

/**
 * Estimates a page's rate from its own visits, with its folders and site as the prior, and with old evidence fading.
 * A few changes in a row count as a streak, because the prior alone would be slow to follow them.
 * Edits come in bursts, so what visits find nearby makes the page's copy count as older or younger than it is.
 */
export function adaptive({ period, urlOf, historyOf, importanceOf }: PolicyContext): Policy {
  const groups = new Map<string, Group>();
  const members = new Map<PageId, Member>();
  let stepLength = 0;

  const groupNamed = (name: string): Group => {
    const group = groups.get(name) ?? { tally: new Tally(), pages: [], activity: undefined, next: 0 };
    groups.set(name, group);
    return group;
  };
  const memberOf = (page: PageId): Member => members.get(page) ?? { groups: [], tally: new Tally(), streak: 0 };
  const ratesOf = ({ groups: own, tally }: Member): { rate: number; burstRate: number } => {
    let around = Math.LN2 / period();
    for (const group of own) if (group.activity) around = group.tally.rate(around, group === own[0] ? 1 : GROUP_PRIOR);
    const rate = tally.rate(around, own[0]?.activity ? PAGE_PRIOR : 1);
    return { rate, burstRate: GROUP_PART_IN_BURSTS * around + (1 - GROUP_PART_IN_BURSTS) * rate };
  };
  const levelAt = (member: Member, step: number): number => {
    let level = 1;
    for (const { activity } of member.groups) if (activity) level = activity.level(step, level, STEP_PRIOR);
    return level;
  };
  const firstStep = (from: number, to: number): number =>
    Math.max(Math.floor(from / stepLength), Math.floor(to / stepLength) - STEPS + 1);
  const overlap = (step: number, from: number, to: number): number =>
    Math.min(to, (step + 1) * stepLength) - Math.max(from, step * stepLength);
  /** The length of a span of time, with each step counted by how active it was around the page. */
  const activeTime = (member: Member, from: number, to: number): number => {
    let time = to - from;
    for (let step = firstStep(from, to); step * stepLength < to; step++)
      time += (levelAt(member, step) - 1) * overlap(step, from, to);
    return time;
  };

  return {
    groupsByUrl: true,

    joined(page): void {
      if (members.has(page)) return;
      const own = familyOf(urlOf(page)).map(groupNamed);
      // A group of one would count its page's evidence twice.
      for (const group of own) if (group.pages.push(page) === 2) group.activity = new Activity();
      members.set(page, { groups: own, tally: new Tally(), streak: 0 });
    },

    observed(page, { at, interval, changed }): PageId[] {
      const member = memberOf(page);
      stepLength ||= period() / STEPS_PER_PERIOD;
      const { rate, burstRate } = ratesOf(member);
      const from = at - interval;
      const active = changed ? Math.max(activeTime(member, from, at), 1) : 1;
      const prior =
        member.streak + (1 - member.streak) * Math.min((PART_IN_STREAKS * burstRate * interval) / STREAK_RATE, 0.5);
      const likelihood = (mean: number): number => (changed ? -Math.expm1(-mean) : Math.exp(-mean));
      const [usual, extra] = [burstRate * (changed ? active : interval), (STREAK_RATE * interval) / period()];
      const onStreak = prior * likelihood(usual + extra);
      member.streak = onStreak / (onStreak + (1 - prior) * likelihood(usual)) || 0;
      // A page's own streak says nothing of its neighbours.
      const seen = changed ? (1 - member.streak) * expectedCount(burstRate * active) : 0;
      for (let step = firstStep(from, at); step * stepLength < at; step++) {
        const length = overlap(step, from, at);
        // The time of the change is unknown, so it is spread over the steps in which the neighbours changed.
        const share = changed ? (levelAt(member, step) * length) / active : 0;
        for (const { activity } of member.groups)
          activity?.add(step, seen * share, (1 - member.streak) * burstRate * length);
      }
      const memory = Math.min(26 * period(), Math.max(180 * DAY, 6 * period()));
      const changes = changed ? expectedCount(rate * interval) : 0;
      member.tally.add(changes, interval, at, memory);
      const neighbours: PageId[] = [];
      for (const group of member.groups) {
        group.tally.add(changes, interval, at, memory);
        const { pages } = group;
        const count = Math.min(changed ? REPLANNED_IF_CHANGED : REPLANNED_IF_SAME, pages.length - 1);
        for (let taken = 0; taken < count; taken++) neighbours.push(pages[group.next++ % pages.length] as PageId);
      }
      return neighbours;
    },

    estimate(page, now, checkedAt): Estimate {
      const member = memberOf(page);
      const { rate: usual, burstRate } = ratesOf(member);
      const rate = usual + (member.streak * STREAK_RATE) / period();
      const excess = stepLength > 0 && now > checkedAt ? activeTime(member, checkedAt, now) - (now - checkedAt) : 0;
      const importance = clamp(Math.sqrt(Math.sqrt(importanceOf(page))), 1 / MOST_FOR_IMPORTANCE, MOST_FOR_IMPORTANCE);
      return {
        rate,
        weight: claimOf(rate * period()) * importance,
        excess: (excess * (excess > 0 ? burstRate : usual)) / rate,
      };
    },

    explain: (page) => ({
      evidence: `${historyText(historyOf(page))}; ${importanceOf(page).toFixed(1)} times the mean importance`,
    }),
  };
}

/** A visit cannot count changes. This is their expected number, given their mean and that there was one. */
function expectedCount(mean: number): number {
  return mean > 1e-9 ? mean / -Math.expm1(-mean) : 1;
}
