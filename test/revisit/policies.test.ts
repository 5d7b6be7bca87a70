import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { POLICY_NAMES } from '../../src/model/choices.js';
import { DAY, SECOND } from '../../src/model/duration.js';
import { POLICIES } from '../../src/revisit/policies.js';
import { lifetimeOf, scoreOf } from '../../src/simulate/freshness.js';
import { revisitRun } from '../../src/simulate/revisit-run.js';

const times = (step, until) =>
  Array.from({ length: Math.floor(until / step) }, (_, n) => Math.round((n + 0.37) * step));
const pageOf = (url, changes = [], more = {}) => ({
  url: `https://${url}`,
  created: 0,
  deleted: Infinity,
  bytes: 100,
  changes,
  ...more,
});
const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const visitsOf = (trace, setup, hooks) => [...revisitRun(trace, setup, hooks)];
const countsOf = (trace, visits) => trace.map((_, index) => visits.filter(({ page }) => page === index).length);
const gapsOf = (visits, page) =>
  visits.filter((visit) => visit.page === page).map(({ at }, n, own) => at - (own[n - 1]?.at ?? 0));

/** Four pages on one site that change twice a period, and sixteen on another that never do. */
const lopsided = (every, periods) => [
  ...many(4, (n) => pageOf(`news.test/live/${n}`, times(every / 2, periods * every))),
  ...many(16, (n) => pageOf(`docs.test/old/${n}`)),
];

describe.each(POLICY_NAMES)('%s', (policy) => {
  const anyTrace = fc
    .array(
      fc.record({
        created: fc.nat(20),
        life: fc.option(fc.nat(20)),
        changes: fc.array(fc.nat(4000), { maxLength: 30 }),
      }),
      { minLength: 1, maxLength: 12 },
    )
    .map((pages) =>
      pages.map(({ created, life, changes }, n) =>
        pageOf(
          `a.test/${n % 3}/${n}`,
          changes.map((at) => (created + at / 100) * DAY + 1).sort((a, b) => a - b),
          {
            created: created * DAY,
            deleted: life === null ? Infinity : (created + life) * DAY,
          },
        ),
      ),
    );

  test('never spends more than the pages have earned, goes in order of time, and gives the same answer twice', () => {
    fc.assert(
      fc.property(anyTrace, (trace) => {
        const setup = { policy, every: DAY, until: 40 * DAY };
        const visits = visitsOf(trace, setup);
        visits.forEach(({ page, at }, index) => {
          expect(index + 1).toBeLessThanOrEqual(lifetimeOf(trace, at) / DAY + 1e-6);
          expect(at).toBeGreaterThanOrEqual(Math.max(visits[index - 1]?.at ?? 0, trace[page].created));
        });
        expect(visitsOf(trace, setup)).toEqual(visits);
      }),
      { numRuns: 15 },
    );
  });

  test.each([SECOND, 30 * DAY])('uses nearly all of the budget at a period of %i ms, and forgets no page', (every) => {
    const trace = lopsided(every, 60);
    const visits = visitsOf(trace, { policy, every, until: 60 * every });
    expect(visits.length / (20 * 60)).toBeGreaterThan(0.9);
    for (const page of trace.keys()) expect(Math.max(...gapsOf(visits, page))).toBeLessThan(6.5 * every);
  });

  test('keeps to an outright budget, and to least and greatest intervals', () => {
    const trace = lopsided(DAY, 30);
    const visits = visitsOf(trace, {
      policy,
      every: 1,
      budgetGap: DAY / 20,
      minInterval: DAY / 2,
      maxInterval: 1.5 * DAY,
      until: 30 * DAY,
    });
    expect(visits.length).toBeLessThanOrEqual(600);
    const gaps = [...trace.keys()].flatMap((page) => gapsOf(visits, page));
    expect([Math.min(...gaps) >= DAY / 2, Math.max(...gaps) < 1.6 * DAY]).toEqual([true, true]);
  });

  test(
    policy === 'uniform' ? 'visits all pages alike' : 'visits the pages that change more than those that do not',
    () => {
      const trace = lopsided(DAY, 30);
      const counts = countsOf(trace, visitsOf(trace, { policy, every: DAY, until: 30 * DAY }));
      if (policy === 'uniform') expect(new Set(counts).size).toBe(1);
      else expect(Math.min(...counts.slice(0, 4))).toBeGreaterThan(1.5 * Math.max(...counts.slice(4)));
    },
  );
});

test('adaptive gives two busy pages of twenty twice the visits within six periods', () => {
  const trace = many(20, (n) => pageOf(`a.test/p${n}`, n < 2 ? times(3 * SECOND, 60 * SECOND) : []));
  const counts = countsOf(trace, visitsOf(trace, { policy: 'adaptive', every: 10 * SECOND, until: 60 * SECOND }));
  expect(Math.min(counts[0], counts[1])).toBeGreaterThanOrEqual(2 * Math.max(...counts.slice(2)));
});

test('adaptive sees the rest of a burst sooner than uniform, once it has seen a part', () => {
  const bursts = [20.3, 31.7, 44.1, 57.9].map((day) => day * DAY);
  const trace = many(200, (n) =>
    pageOf(`a.test/${n % 4}/${n}`, n % 4 === 0 ? bursts : [], { created: (n * DAY) / 200 }),
  );
  const delay = (policy) => {
    const visits = visitsOf(trace, { policy, every: DAY, until: 60 * DAY }).filter(({ page }) => page % 4 === 0);
    const first = (burst, n) => visits.find(({ page, at }) => page === 4 * n && at >= burst).at - burst;
    return bursts
      .slice(1)
      .flatMap((burst) => many(50, (n) => first(burst, n)))
      .reduce((sum, one) => sum + one);
  };
  expect(delay('adaptive')).toBeLessThan(delay('uniform') / 3);
});

test('adaptive visits an important page sooner', () => {
  const trace = many(10, (n) => pageOf(`a.test/${n}`));
  const counts = countsOf(
    trace,
    visitsOf(
      trace,
      { policy: 'adaptive', every: DAY, until: 30 * DAY },
      { importanceOf: (page) => (page === 0 ? 8 : 0.5) },
    ),
  );
  expect(counts[0]).toBeGreaterThan(1.5 * counts[1]);
});

test('impact tells apart pages that change alike, by what their changes did', () => {
  const trace = many(10, (n) => pageOf(`a.test/${n}`, times(2 * DAY, 30 * DAY)));
  const counts = countsOf(
    trace,
    visitsOf(trace, { policy: 'impact', every: DAY, until: 30 * DAY }, { impactsOf: (page) => [page === 0 ? 1 : 0] }),
  );
  expect(counts[0]).toBeGreaterThan(2 * counts[1]);
});

test('cluster gives a new page the rate of its kind, and follows when the kinds swap', () => {
  const daily = times(DAY, 300 * DAY);
  const kinds = { news: [daily.slice(0, 40), 100], docs: [daily.slice(40), 9000] };
  const pair = (name, created) =>
    Object.entries(kinds).map(([kind, [changes, bytes]]) =>
      pageOf(
        `a.test/${kind}/${name}`,
        changes.filter((at) => at > created),
        { created, bytes },
      ),
    );
  const trace = [...pair('early', 30 * DAY), ...pair('late', 290 * DAY), ...many(30, (n) => pair(n, 0)).flat()];
  const rates = [];
  const onBorn = (page, { rate }) => (rates[page] = rate);
  visitsOf(trace, { policy: 'cluster', every: DAY, until: 300 * DAY }, { onBorn });
  expect(rates[0]).toBeGreaterThan(5 * rates[1]);
  expect(rates[3]).toBeGreaterThan(3 * rates[2]);
});

describe.each(['adaptive', 'history', 'cluster', 'site'])('%s', (policy) => {
  test('visits pages that it cannot tell apart about as a timer does, from the start', () => {
    const trace = many(100, (n) => pageOf(`a.test/${n}`));
    const visits = visitsOf(trace, { policy, every: DAY, until: 12 * DAY });
    expect(Math.max(...trace.flatMap((_, page) => gapsOf(visits, page)))).toBeLessThan(3 * DAY);
  });
});

test.each(['cluster', 'site'])('under %s, a change in the sample brings the rest of its group forward', (policy) => {
  const bursts = many(8, (n) => (9.3 + 7.37 * n) * DAY);
  const trace = many(200, (n) =>
    pageOf(
      `${n % 2 ? 'a' : 'b'}.test/${n}`,
      bursts.map((at) => at + (n % 2) * 3 * DAY),
    ),
  );
  const delay = (name) => {
    const setup = { policy: name, every: DAY, until: 70 * DAY };
    return scoreOf(trace, visitsOf(trace, setup), setup.until).delay;
  };
  expect(delay(policy)).toBeLessThan(0.7 * delay('uniform'));
});

test('site takes ten pages of a hundred as its sample, and only they set its rate', () => {
  const isOdd = (page) => page >= 10;
  const policy = POLICIES.site({
    period: () => DAY,
    urlOf: (page) => `https://a.test/${page}`,
    historyOf: (page) => many(20, (n) => ({ at: n * DAY, interval: DAY, changed: isOdd(page) })),
    importanceOf: () => 1,
    // The odd pages lie to both sides of the others.
    traitsOf: (page) => {
      const characters = isOdd(page) ? [10, 100_000][page % 2] : 1000;
      return { characters, images: 0, depth: 0, linksIn: 0, linksOut: 0, text: '', drift: [] };
    },
  });
  for (let page = 0; page < 100; page++) policy.joined(page);
  expect(policy.explain(50, 20 * DAY).evidence).toMatch(/^the 10 pages nearest .*: changed at 0 of 200 revisits/);
});

test.each([
  ['large', (n) => n % 2 === 1],
  ['small', (n) => n % 2 === 0],
])('history learns that the %s pages of a site change more, and gives a new one their rate', (_, isBusy) => {
  const trace = many(202, (n) => {
    const created = n < 200 ? 0 : 59 * DAY;
    const changes = isBusy(n) && n < 200 ? many(6, (k) => (10 * k + ((n * 0.618) % 1) * 10) * DAY) : [];
    return pageOf(`a.test/${n}`, changes, { created, bytes: n % 2 ? 20_000 : 500 });
  });
  const rates = [];
  visitsOf(
    trace,
    { policy: 'history', every: DAY, until: 60 * DAY },
    { onBorn: (page, { rate }) => (rates[page] = rate) },
  );
  const [busy, calm] = isBusy(200) ? [200, 201] : [201, 200];
  expect(rates[busy]).toBeGreaterThan(2 * rates[calm]);
});
