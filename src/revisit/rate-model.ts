import { clamp } from '../model/clamp.js';
import { DAY } from '../model/duration.js';
import type { Observation, PageId } from '../model/page.js';
import { expectedCount } from './change-rate.js';
import { familyOf } from './family.js';
import type { PolicyContext } from './policy.js';
import { type Belief, Regression } from './regression.js';
import { Rota } from './rota.js';
import { Tally } from './tally.js';

/** The weight of each prior, in changes. A group's is large because one edit often changes many of its pages. */
const PAGE_PRIOR = 2;
const GROUP_PRIOR = 12;
/** A group's evidence fades over this time, kept between 18 and 78 periods. A page has less, and keeps it twice as long. */
const MEMORY = 540 * DAY;
/** In periods: how long a page counts as young, and a change as recent. */
const YOUTH = 8;
const RECENT = 5;
/** The powers to which the factors of `#features` count, until a site's own visits say otherwise. */
const BELIEFS: readonly Belief[] = [
  [0, 0.15],
  [1, 0.15],
  [0, 0.15],
  [0.5, 0.25],
  [0.4, 0.15],
  [0.3, 0.3],
];
/** Smaller sites learn those powers together. */
const PAGES_FOR_OWN_POWERS = 20;
/** The sizes of further pages are read when they are first planned, so that a large crawl starts quickly. */
const SIZES_READ_AT_ONCE = 20_000;

/** One group of `familyOf`. */
export class Family extends Tally {
  readonly rota = new Rota();
  readonly site: Site;

  constructor(readonly parent: Family | undefined) {
    super();
    this.site = parent?.site ?? { family: this, measured: 0, logSizes: 0, regression: undefined };
  }
}

interface Site {
  readonly family: Family;
  /** The pages whose size is known, and the sum of their logarithms. */
  measured: number;
  logSizes: number;
  regression: Regression | undefined;
}

class Member extends Tally {
  /** Its changes, each fading over `RECENT` periods. */
  recent = 0;
  logSize: number | undefined;
  /** Its rate against its family's. It is worked out once for each visit. */
  factor: number | undefined;

  constructor(
    readonly family: Family,
    readonly bornAt: number | undefined,
  ) {
    super();
  }
}

/**
 * Estimates each page's rate from its own visits, shrunk toward the rate of the pages like it until evidence builds up.
 * Large, young and lately changed pages tend to change more; by how much is learnt for each site.
 */
export class RateModel {
  readonly #families = new Map<string, Family>();
  readonly #members = new Map<PageId, Member>();
  readonly #ofSmallSites = new Regression(BELIEFS);

  constructor(private readonly context: Pick<PolicyContext, 'period' | 'sizeOf' | 'urlOf'>) {}

  add(page: PageId, bornAt: number | undefined): void {
    if (this.#members.has(page)) return;
    let family: Family | undefined;
    for (const name of familyOf(this.context.urlOf(page))) {
      family = this.#families.get(name) ?? new Family(family);
      if (family.rota.add(page) === 1) this.#families.set(name, family);
    }
    const member = new Member(family as Family, bornAt);
    const { site } = member.family;
    if (site.family.rota.size === PAGES_FOR_OWN_POWERS) site.regression = new Regression(BELIEFS);
    if (this.#members.set(page, member).size <= SIZES_READ_AT_ONCE) this.#measure(page, member);
  }

  /** The page's narrowest group. */
  familyOf(page: PageId): Family | undefined {
    return this.#members.get(page)?.family;
  }

  /** The rate of a group's mean page. With no evidence, a visit is as likely to find a change as not. */
  rateOfFamily(family: Family | undefined): number {
    if (!family) return Math.LN2 / this.context.period();
    const { parent, rota } = family;
    const wider = this.rateOfFamily(parent);
    // A group of one, or one that is all of its parent, would count the same evidence twice.
    if (rota.size === 1 || rota.size === parent?.rota.size) return wider;
    return family.rate(wider, parent ? GROUP_PRIOR : 1);
  }

  siteRateOf(page: PageId): number {
    return this.rateOfFamily(this.familyOf(page)?.site.family);
  }

  /** `checkedAt` is the time of the page's latest good visit. */
  rateOf(page: PageId, checkedAt: number): number {
    const member = this.#members.get(page);
    const around = this.rateOfFamily(member?.family);
    if (!member || member.family.site.family.exposure === 0) return around;
    if (member.logSize === undefined) this.#measure(page, member);
    member.factor ??= this.#regressionOf(member).factor(this.#features(member, around, checkedAt));
    return around * member.factor;
  }

  /** `activity` says how many times as busy as usual the interval was around the page, which is not the page's doing. */
  observe(page: PageId, { at, interval, changed }: Observation, activity = 1): void {
    const member = this.#members.get(page);
    if (!member) return;
    const around = this.rateOfFamily(member.family);
    const [period, regression] = [this.context.period(), this.#regressionOf(member)];
    const features = this.#features(member, around, at - interval);
    const expected = around * regression.factor(features) * interval * activity;
    regression.learn(features, expected, changed);

    const changes = changed ? expectedCount(expected) : 0;
    const memory = clamp(MEMORY, 18 * period, 78 * period);
    member.add(changes, interval * activity, at, 2 * memory);
    for (let family: Family | undefined = member.family; family; family = family.parent)
      family.add(changes, interval, at, memory);
    const kept = Math.exp(-interval / (RECENT * period));
    member.recent = kept * member.recent + (changed ? Math.sqrt(kept) : 0);
    member.factor = undefined;
  }

  /** The logarithms of the factors that set a page's rate apart from `around`, its family's. */
  #features(member: Member, around: number, at: number): number[] {
    const { family, bornAt = -Infinity, logSize, recent, exposure } = member;
    const { site } = family;
    const period = this.context.period();
    // Size is only a guess at the rate, so it gives way to the page's own visits.
    const doubt = PAGE_PRIOR / (PAGE_PRIOR + around * exposure);
    return [
      1,
      Math.log(member.rate(around, PAGE_PRIOR) / around),
      Math.log(around / this.rateOfFamily(site.family)),
      logSize ? doubt * clamp(logSize - site.logSizes / site.measured, -3, 3) : 0,
      Math.log1p(YOUTH / (0.5 + Math.max(at - bornAt, 0) / period)),
      Math.log1p(recent / (1 + around * RECENT * period)),
    ];
  }

  #measure(page: PageId, member: Member): void {
    const { site } = member.family;
    member.logSize = Math.log1p(this.context.sizeOf(page));
    site.logSizes += member.logSize;
    if (member.logSize > 0) site.measured++;
  }

  #regressionOf({ family }: Member): Regression {
    return family.site.regression ?? this.#ofSmallSites;
  }
}
