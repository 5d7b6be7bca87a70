import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { DAY, HOUR } from '../../src/model/duration.js';
import { readSmtp } from '../../src/model/mail.js';
import { change, DOWN, farEnd, httpEnd, mailEnd, SECRET, storageFor } from '../support/receivers.js';

const PEOPLE = ['email', 'slack', 'discord', 'ntfy'];
const KINDS = [...PEOPLE, 'webhook', ...(process.platform === 'win32' ? [] : ['command'])];
const ALL_WELL = { waiting: 0, failingReceivers: [], setAside: [] };

const pages = (count) => Array.from({ length: count }, (_, index) => `p${index}`);
/** The pages that each message links to. */
const linked = (end) => end.got().map(({ all }) => [...all.matchAll(/a\.test\/(\w+)/g)].map(([, name]) => name));

async function setUp(kind, settings) {
  const end = await farEnd(kind);
  return { end, ...storageFor({ ...end.settings, ...settings }) };
}

describe.for(KINDS)('every receiver: %s', (kind) => {
  test('gets each change once, with its headline and its page, and health events too', async () => {
    const { end, run } = await setUp(kind);
    expect(await run([change('kettle', { diff: { headline: 'Kettle: $40 → $32' } })])).toEqual(ALL_WELL);
    await run(({ notifier, all }) => notifier.healthMoved(all[0], DOWN));
    expect(linked(end)).toEqual([['kettle'], []]);
    expect(end.got()[0].all).toContain('Kettle: $40 → $32');
    expect(end.got()[1].all).toMatch(/a\.test.*down.*no answer/);
  });

  test('loses nothing in a long outage, and no secret is printed or stored', async () => {
    const { end, run, notices, folder } = await setUp(kind);
    end.refuse('down');
    for (const name of pages(4)) await run([name]);
    const status = await run();
    expect(status).toMatchObject({ waiting: 4, failingReceivers: [{ notBefore: null }], setAside: [] });
    const database = readdirSync(folder).filter((name) => name.startsWith('freshet.db'));
    const stored = database.map((name) => readFileSync(join(folder, name), 'latin1'));
    expect(notices).toHaveLength(5);
    expect(JSON.stringify([status, notices, stored]).includes(SECRET)).toBe(false);
    end.refuse();
    expect(await run()).toEqual(ALL_WELL);
    expect(linked(end).flat()).toEqual(pages(4));
  });

  test('has a message that it never accepts set aside, and gets those behind it', async () => {
    const { end, run, notices } = await setUp(kind);
    end.refuse('unclear', /poison/);
    await run(['p0', 'poison', 'p1', 'p2', 'p3', 'p4']);
    for (let runs = 0; runs < 3; runs++) await run();
    expect(await run()).toMatchObject({ ...ALL_WELL, setAside: [{ count: 1, example: 'https://a.test/poison' }] });
    expect(linked(end).flat().sort()).toEqual(pages(5));
    expect(notices.at(-1)).toContain('will not take 1 notification');
  });

  test.skipIf(kind === 'command')('gets in parts, and in order, what it refuses as too large', async () => {
    const { end, run } = await setUp(kind);
    end.refuse('large', /(a\.test\/p.*?){7}|huge/s);
    const status = await run([...pages(20), 'huge']);
    expect(status).toMatchObject({ waiting: 0, setAside: [{ count: 1, reason: expect.stringMatching(/413|552/) }] });
    expect(linked(end).flat()).toEqual(pages(20));
  });
});

describe('a receiver that asks for a pause', () => {
  const forms = {
    seconds: () => ({ headers: { 'retry-after': '7200' } }),
    'an IMF date': (at) => ({ headers: { 'retry-after': at.toUTCString() } }),
    'an RFC 850 date': (at) => {
      const [, day, month, year, time] = at.toUTCString().split(' ');
      const weekday = at.toLocaleString('en', { weekday: 'long', timeZone: 'UTC' });
      return { headers: { 'retry-after': `${weekday}, ${day}-${month}-${year.slice(2)} ${time} GMT` } };
    },
    'an asctime date': (at) => {
      const [weekday, day, month, year, time] = at.toUTCString().split(/,? /);
      return { headers: { 'retry-after': `${weekday} ${month} ${day.replace(/^0/, ' ')} ${time} ${year}` } };
    },
    "Discord's JSON": () => ({ body: '{"retry_after": 7200.5}' }),
    'a 503': () => ({ status: 503, headers: { 'retry-after': '7200' } }),
  };
  const cases = ['webhook', 'slack', 'discord', 'ntfy'].flatMap((kind) =>
    Object.keys(forms)
      .slice(0, kind === 'discord' ? undefined : 1)
      .map((form) => [kind, form]),
  );

  test.for(cases)('is left alone in later runs too: %s, with %s', async ([kind, form]) => {
    vi.stubEnv('TZ', 'Asia/Tokyo');
    onTestFinished(() => vi.unstubAllEnvs());
    const { end, run, clock } = await setUp(kind);
    end.refuse({ status: 429, ...forms[form](new Date(clock.now() + 2 * HOUR)) });
    await run(['p0']);
    end.refuse();
    clock.advance(1.9 * HOUR);
    const status = await run(({ notifier, all }) => notifier.healthMoved(all[0], DOWN));
    expect(status).toMatchObject({ waiting: 2, failingReceivers: [{ notBefore: expect.any(String) }] });
    expect(end.requests).toHaveLength(1);
    clock.advance(0.2 * HOUR);
    expect(await run()).toEqual(ALL_WELL);
  });

  test('is waited for at the end of a run, if the pause is short', async () => {
    const { end, run } = await setUp('slack');
    end.refuse({ status: 429 }, { test: () => end.requests.length === 1 });
    expect(await run(['p0'])).toEqual(ALL_WELL);
    expect(end.requests[1].at - end.requests[0].at).toBeGreaterThan(990);
  });
});

test('a receiver that refuses everything without blaming the message has nothing set aside', async () => {
  const { end, run } = await setUp('slack');
  end.refuse({ status: 410, body: 'channel_is_archived' });
  for (const name of pages(6)) await run([name]);
  const failingReceivers = [{ reason: 'HTTP 410 (channel_is_archived)' }];
  expect(await run()).toMatchObject({ waiting: 6, setAside: [], failingReceivers });
});

test('what was set aside goes to a new receiver, or is dropped after 30 days', async () => {
  const { end, run, settings, clock } = await setUp('webhook');
  end.refuse('bad');
  expect(await run(pages(2))).toMatchObject({ setAside: [{ count: 2, reason: 'HTTP 400' }] });
  const next = await httpEnd('webhook');
  settings[0] = next.settings;
  next.refuse('bad', /p0/);
  expect(await run()).toMatchObject({ setAside: [{ count: 1 }] });
  expect(linked(next)).toEqual([['p1']]);
  clock.advance(31 * DAY);
  expect(await run()).toEqual(ALL_WELL);
});

describe('a digest', () => {
  test.for(PEOPLE)('gathers a period over many runs, and health does not wait for it: %s', async (kind) => {
    const { end, run, clock } = await setUp(kind, { digest: '1d' });
    await run(['p0']);
    clock.advance(23 * HOUR);
    await run(['p1']);
    await run(({ notifier, all }) => notifier.healthMoved(all[0], DOWN));
    expect(linked(end)).toEqual([[]]);
    clock.advance(HOUR);
    await run(['p2']);
    expect(await run(['p3'])).toMatchObject({ waiting: 1 });
    expect(linked(end)).toEqual([[], pages(3)]);
  });

  test('is sent by a run that is idle when its period ends', async () => {
    const { end, run, clock } = await setUp('slack', { digest: '1d' });
    await run(async ({ tell, notifier }) => {
      tell(pages(2));
      await notifier.flush();
      clock.advance(DAY);
      await expect.poll(() => linked(end)).toEqual([pages(2)]);
    });
  });

  test('holds up no program and no other watch, and goes when it is turned off', async () => {
    const [chat, hook] = [await httpEnd('slack'), await httpEnd('webhook')];
    const { run, settings } = storageFor({ ...chat.settings, ...hook.settings, digest: '1d' }, chat.settings);
    await run(({ tell, all }) => {
      tell(['held'], [all[0]]);
      tell(['both']);
    });
    expect([linked(chat), linked(hook)]).toEqual([[['both']], [['held'], ['both']]]);
    settings[0].digest = null;
    await run();
    expect(linked(chat)).toEqual([['both'], ['held']]);
  });
});

test('one edit on 500 pages is one message for people, even if the pages come slowly', async () => {
  const { end, run, clock } = await setUp('slack');
  await run(async ({ tell }) => {
    for (let start = 0; start < 500; start += 25) {
      const some = pages(500).slice(start, start + 25);
      tell(some.map((name) => change(name, { group: 'g', diff: { headline: 'Closed on Monday' } })));
      clock.advance(4000);
      await new Promise((resolve) => setTimeout(resolve, 2));
    }
  });
  expect(end.got().map(({ json }) => json.text.split('\n')[0])).toEqual(['*On 500 pages: Closed on Monday*']);
});

describe('e-mail', () => {
  test('goes to each address apart, from the given sender, with the same Message-ID at each try', async () => {
    const end = await mailEnd();
    const { run } = storageFor({ ...end.settings, email: ['a@a.test', 'Bo <b@a.test>'], emailFrom: 'Us <us@a.test>' });
    await run(({ notifier, all, tell }) => {
      for (const repeat of [DOWN, DOWN]) notifier.healthMoved(all[0], repeat);
      tell(['p0']);
    });
    const toBo = end.got().filter(({ to }) => String(to) === 'b@a.test');
    expect([end.got().length, toBo.length]).toEqual([6, 3]);
    expect(toBo[2]).toMatchObject({ from: 'us@a.test', head: expect.stringContaining('From: Us <us@a.test>') });
    expect(new Set(toBo.map(({ head }) => /^Message-ID: (.+)/m.exec(head)[1])).size).toBe(2);
  });

  test('is kept while the password is wrong or no server is named', async () => {
    const end = await mailEnd();
    const { run, settings, notices } = storageFor({ ...end.settings, smtp: end.settings.smtp.replace(SECRET, 'oops') });
    await run(['p0']);
    settings[0].smtp = undefined;
    await run();
    expect(notices).toEqual([
      expect.stringContaining('failed: 127.0.0.1 refused the user or password. Its'),
      expect.stringContaining('give --smtp, or set FRESHET_SMTP_URL. Its'),
    ]);
    vi.stubEnv('FRESHET_SMTP_URL', end.settings.smtp);
    onTestFinished(() => vi.unstubAllEnvs());
    expect(await run()).toEqual(ALL_WELL);
    expect(linked(end)).toEqual([['p0']]);
  });

  test('uses STARTTLS where it is offered, and checks the certificate under smtps', async () => {
    const [offering, secure] = [await mailEnd({ disabledCommands: [] }), await mailEnd({ secure: true })];
    await storageFor(offering.settings).run(['p0']);
    const { run, settings } = storageFor({ ...secure.settings });
    expect(await run(['p0'])).toMatchObject({ failingReceivers: [{ reason: expect.stringMatching(/certificate/) }] });
    settings[0].smtp += '?tls.rejectUnauthorized=false';
    await run();
    expect([...offering.got(), ...secure.got()]).toMatchObject([{ secure: true }, { secure: true }]);
  });

  test('sends a password to another machine only over TLS', () => {
    const server = { port: 587, tls: 'required', checksCertificate: true, user: 'a@b.test', password: 'x/y' };
    expect(readSmtp('smtp://a%40b.test:x%2Fy@mail.test')).toMatchObject(server);
    expect(['smtp://me:12/34@mail.test', 'https://mail.test', 'mail.test:25'].filter(readSmtp)).toEqual([]);
  });
});
