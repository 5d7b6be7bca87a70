/**
 * The one way in which every policy spends its budget (Cho and Garcia-Molina 2003; Azar and others 2018).
 * A visit to a page with the rate λ, whose copy has the age t, buys worth · gain(λt) / λ of fresh time. Freshness is
 * greatest when every page is visited as that reaches one common price. Here the unit of time is the period.
 */

/** The optimum gives up on a page that no budget can keep fresh. Its edits are still wanted, so it keeps a timer's visits. */
const LEAST_FOR_BUSY = 1;

/**
 * Where a site's mean page changes more than once a period, freshness barely tells its pages apart, and favours the calm.
 * Edits are found soonest by going first where most are made, so such a site's rates are scaled down in proportion.
 */
export function plannedRate(rate: number, siteRate: number): number {
  return rate / Math.max(siteRate, 1);
}

/** 1 − e^(−x)(1 + x), which rises from 0 to 1. */
function gain(x: number): number {
  return x < 1e-4 ? (x * x) / 2 : -Math.expm1(-x) - x * Math.exp(-x);
}

/** The visits a period at which a page's last visit is just worth the price. Zero if none is. */
export function optimalVisits(rate: number, price: number): number {
  const wanted = rate * price;
  if (wanted >= 1 || rate <= 0) return 0;
  // gain(x) = wanted means x − ln(1 + x) = target. The left side is convex, so Newton's steps close in at once.
  const target = -Math.log1p(-wanted);
  let x = Math.sqrt(2 * target) + (2 * target) / 3;
  for (let step = 0; step < 2 && x > 0.02; step++) x -= ((x - Math.log1p(x) - target) * (1 + x)) / x;
  return rate / x;
}

/**
 * A page's claim on the budget: its optimal visits times `mean`, the mean claim of all pages. The price is mean² / 2,
 * so claims that ask for too much raise it, and it settles where the visits come to the budget.
 * For a page that seldom changes, the claim is the square root of its rate, whatever the price.
 */
export function claimOf(rate: number, worth: number, mean: number | undefined): number {
  // The first page sets the price that would hold if all were like it.
  const scale = mean ?? Math.sqrt((2 * worth * gain(rate)) / rate);
  const visits = optimalVisits(rate, (scale * scale) / (2 * worth));
  return scale * Math.max(visits, Math.min(rate / 2, LEAST_FOR_BUSY));
}
