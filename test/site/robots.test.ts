import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseRobots } from '../../src/site/robots.js';

test("freshet's own group wins over the general one, after a byte order mark too", () => {
  const text =
    '\uFEFFUser-agent: Freshet\r\nDisallow: /a\r\nAllow: /a/open\r\nCrawl-delay: 1.5\r\n\r\nUser-agent: *\r\nDisallow: /';
  const robots = parseRobots('https://a.com', Buffer.from(text));
  expect(['/a/x', '/a/open', '/b'].map((path) => robots.allows(`https://a.com${path}`))).toEqual([false, true, true]);
  expect(robots.crawlDelay).toBe(1500);
});

const SUITE = new URL('../../../shared/data/robots.jsonl', import.meta.url);
/** These predate RFC 9309, which reads percent-encoding the other way. */
const SET_ASIDE = /^non-ascii-paths-(2-2|3-2|4-1)$/;

const lacksSuite = !existsSync(SUITE);
if (lacksSuite)
  process.stderr.write("SKIPPED: Google's robots.txt suite, since ../shared/data/robots.jsonl is not there.\n");

test.skipIf(lacksSuite)("the standard cases of Google's robots.txt suite pass", () => {
  const cases = readFileSync(SUITE, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ standard, id }) => standard && !SET_ASIDE.test(id));
  const wrong = cases.filter(
    ({ robotsBase64, agent, url, allowed }) =>
      parseRobots(new URL(url).origin, Buffer.from(robotsBase64, 'base64'), agent).allows(url) !== allowed,
  );
  expect(cases).toHaveLength(121);
  expect(wrong.map(({ id }) => id)).toEqual([]);
});
