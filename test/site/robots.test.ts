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

const allows = (text, path) => parseRobots('https://a.com', Buffer.from(text)).allows(`https://a.com${path}`);

test.each([
  ['/a[1]', '/a[1]', false],
  ['/*?f[]=', '/list?f%5B%5D=2', false],
  ['/a|b', '/a|b', false],
  ['/*?q={x}', '/s?q={x}', false],
  ['/{x}', '/%7bx%7d', false],
  ['/~joe', '/%7Ejoe', false],
  ['/%7ejoe', '/~joe', false],
  ['/%62%61%7A', '/baz', false],
  ['/voilà', '/voil%C3%A0', false],
  ['/voilà', '/voil%C3%A9', true],
  ['/file-%2A.html', '/file-*.html', false],
  ['/file-%2A.html', '/file-1.html', true],
  ['/foo-%24', '/foo-$', false],
  ['/a$b', '/a$b', false],
  ['/a$', '/ab', true],
  ['/a%2Fb', '/a/b', true],
  ['/100%', '/100%25', false],
  ['/go?to=https://b.com', '/go?to=https%3A%2F%2Fb.com', false],
  ['/*?', '/a?', false],
  ['/*?', '/a#?', true],
  ['/', '/robots.txt', true],
])('"Disallow: %s" and %s: allowed is %s', (rule, path, isAllowed) => {
  expect(allows(`User-agent: *\nDisallow: ${rule}`, path)).toBe(isAllowed);
});

test("a rule's length does not depend on its spelling", () => {
  expect(allows('User-agent: *\nAllow: /%7E%61\nDisallow: /~ab', '/~abc')).toBe(false);
});

test.each([
  ['User-agent: freshet\nSitemap: https://a.com/s.xml\n\nUser-agent: other\nDisallow: /', false],
  ['User-agent: freshet\nCrawl-delay: 1\nUser-agent: other\nDisallow: /', false],
  ['User-agent: *\nCrawl-delay: 1\n\nUser-agent: other\nDisallow: /', true],
  ['User-agent: freshet/1.0\nDisallow: /b\nUser-agent: other\nAllow: /\nUser-agent: FRESHET\nDisallow: /a', false],
  ['User-agent: *\nDisallow: /\nUser-agent: freshet', true],
])('the groups of %j allow a page: %s', (text, isAllowed) => {
  expect(allows(text, '/a')).toBe(isAllowed);
});
