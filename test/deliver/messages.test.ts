import fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { atomFeed } from '../../src/deliver/atom.js';
import { compose, plainText } from '../../src/deliver/notify/compose.js';
import { change, farEnd, storageFor } from '../support/receivers.js';

/** What each of people's receivers gets for these changes. It must be one message. */
async function sent(changes) {
  const kinds = ['email', 'slack', 'discord', 'ntfy'];
  const ends = await Promise.all(kinds.map(farEnd));
  await storageFor(Object.assign({}, ...ends.map(({ settings }) => settings))).run(changes);
  expect(ends.map((end) => end.got().length)).toEqual([1, 1, 1, 1]);
  return Object.fromEntries(kinds.map((kind, index) => [kind, ends[index].got()[0]]));
}

const item = (title, text, url = null) => ({ title, url, text: `${title}\n${text}` });
const hunk = (...parts) => ({
  spans: ['kept', 'removed', 'added'].map((kind, index) => ({ kind, text: parts[index] })),
  targets: [],
});

test('a message names items, passages and moves, without diff marks', async () => {
  const items = {
    added: [item('Designer', 'Remote\nFull time', 'https://a.test/18')],
    changed: [{ before: item('Cook', 'Rome\nNights'), after: item('Cook', 'Oslo\nNights') }],
    removed: [item('Clerk', 'Paris')],
  };
  const { slack, email, discord, ntfy } = await sent([
    change('jobs', { title: 'Jobs', diff: { headline: '1 new: Designer', items } }),
    change('old', { kind: 'removed', diff: null, movedTo: 'https://a.test/new' }),
    change('terms', { diff: { headline: 'Terms changed', hunks: [hunk('Return it within ', '30 days', '14 days')] } }),
    change('new', { kind: 'added', diff: null, movedFrom: 'https://a.test/old' }),
  ]);
  expect(slack.json.text.replaceAll('\u200b', '')).toBe(`3 changes on a.test

*1 new: Designer*
<https://a.test/jobs|Jobs>
New: <https://a.test/18|Designer> · Remote · Full time
Changed: Cook · Rome → Oslo
Removed: Clerk

*Page moved: A page (/old → /new)*
<https://a.test/new|A page>
Moved from: https://a.test/old

*Terms changed*
<https://a.test/terms|A page>
Was: Return it within 30 days
Now: Return it within 14 days`);
  expect(email.head).toContain('Subject: 3 changes on a.test');
  expect(email.html).toContain('New: <a href="https://a.test/18">Designer</a>');
  expect(discord.json.embeds[0].description).toContain('New: [Designer](<https://a.test/18>)');
  expect(ntfy.headers.title).toBe('3 changes on a.test');
});

test.for([
  '<!channel> @everyone <@1> <https://evil.test|x> *b* _i_ ~s~ `c`',
  '[x](https://evil.test) www.evil.test evil.com \\** # ||s||',
  '=?utf-8?q?x?=\r\nBcc: eve@evil.test\r\n\r\n<img src=x> \ud800\u202e',
])('page text stays text: %j', async (text) => {
  const items = { added: [item(text, text, 'https://evil.test/')], removed: [], changed: [] };
  const url = 'https://a.test/a_(b)|c';
  const { slack, email, discord, ntfy } = await sent([
    change('x', { url, title: text, diff: { headline: text, items } }),
  ]);
  const link = 'https://a.test/a_%28b%29%7Cc';
  for (const { all } of [slack, email, discord, ntfy])
    expect(all).not.toMatch(/https:\/\/evil|www\.evil|evil\.com|\u202e/);
  expect(slack.json.text.replace(link, '').replace(/[^<>*_~`]/g, '')).toBe('**<>');
  expect(slack.all + discord.all).not.toContain('@everyone');
  expect(discord.json.allowed_mentions).toEqual({ parse: [] });
  expect(marked.parse(discord.json.content, { gfm: false }).match(/<\w[^>]*>/g)).toEqual([
    '<p>',
    '<strong>',
    `<a href="${link}">`,
  ]);
  expect(email.html.match(/(?<=<)\w+/g)).toEqual(['html', 'body', 'p', 'strong', 'br', 'a', 'br']);
  expect(email.to).toEqual(['ann@a.test']);
  expect(email.head).not.toMatch(/^Bcc|=\?utf-8\?q\?x/m);
  expect(ntfy.headers).toMatchObject({ click: link, title: expect.not.stringContaining('=?utf-8?q?x') });
});

test("a message keeps within each service's limits, and counts what it leaves out", async () => {
  const long = '價格&<*'.repeat(200);
  const many = Array.from({ length: 300 }, (_, index) =>
    change(`p${index}`, { title: long, diff: { headline: long } }),
  );
  const { slack, email, discord, ntfy } = await sent(many);
  expect(slack.json.text.length).toBeLessThanOrEqual(4000);
  expect(discord.json.embeds[0].description.length).toBeLessThanOrEqual(4096);
  expect(Buffer.byteLength(ntfy.all)).toBeLessThan(4096);
  expect(Buffer.byteLength(email.html)).toBeLessThan(100_000);
  for (const { all } of [slack, email, discord, ntfy])
    expect(all.match(/a\.test\/p/g).length + Number(/and (\d+) more;/.exec(all)[1])).toBe(300);
});

test('any changes fit the room that a format has', () => {
  const text = fc.string({ unit: 'binary', size: 'large' });
  fc.assert(
    fc.property(fc.array(text, { minLength: 1 }), fc.integer({ min: 100, max: 5000 }), (texts, bytes) => {
      const changes = texts.map((one) => ({
        ...change('p', { diff: { hunks: [hunk(one, 'a', one)] } }),
        headline: one,
      }));
      const { body } = compose({ type: 'digest', changes }, plainText(5, bytes));
      return Buffer.byteLength(body) <= bytes && body.isWellFormed();
    }),
    { numRuns: 40 },
  );
});

test('a change that the first release queued reads well', () => {
  const queued = { ...change('p'), type: 'change', diff: { hunks: [hunk('It costs ', '$1', '$2')] } };
  expect(compose(queued, plainText(5, 1000)).body).toBe(
    'Page changed: A page\nA page https://a.test/p\nWas: It costs $1\nNow: It costs $2',
  );
});

test('the feed has one entry for one edit, whose id stays as more pages join it', () => {
  const feedOf = (...names) => {
    const latest = () => names.map((name) => change(name, { group: 'g', diff: { headline: 'Shut <today>' } }));
    return atomFeed({ changes: { latest } }, { seed: 'https://a.test/' }, 0);
  };
  const [earlier, later] = [feedOf('b', 'a'), feedOf('c', 'b', 'a')];
  expect(later.match(/(?<=<title>).*(?=<)/g).slice(1)).toEqual(['On 3 pages: Shut &#60;today&#62;']);
  expect(later.match(/<id>.*/g)).toEqual(earlier.match(/<id>.*/g));
});
