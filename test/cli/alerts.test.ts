import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addWatch, crawl, pauseWatch, readWatches, setWatch, testAlert } from '../../src/index.js';
import { freshet } from '../support/cli.js';
import { tempFolder } from '../support/folder.js';
import { farEnd, SECRET, storageFor } from '../support/receivers.js';
import { serve } from '../support/serve.js';

test("test-alert prints each receiver's answer, and no command prints a secret", async () => {
  const storage = tempFolder();
  const ends = await Promise.all(['discord', 'ntfy', 'email'].map(farEnd));
  const flags = ends.flatMap(({ settings }) => Object.entries(settings).flatMap(([name, one]) => [`--${name}`, one]));
  const run = (...words) => freshet([...words, '--storage', storage]);
  const added = await run('watches', 'add', 'https://a.test', '--digest', '1d', '--json', ...flags);
  expect(added.lines()).toMatchObject([{ settings: { email: ['ann@a.test'], smtp: '(hidden)', digest: '1d' } }]);
  expect(readFileSync(join(storage, 'settings.json'), 'utf8')).not.toContain('smtp');

  const passed = await run('test-alert', '--watch', 'a.test', '--json');
  expect(passed.status).toBe(0);
  expect(passed.lines()).toMatchObject(['discord', 'ntfy', 'email'].map((kind) => ({ kind, ok: true })));
  for (const end of ends) expect(end.got()).toMatchObject([{ all: expect.stringContaining('A test alert') }]);

  ends[0].refuse('unclear');
  const failed = await run('test-alert');
  expect(failed).toMatchObject({ status: 1, stdout: expect.stringMatching(/^failed +The Discord.*HTTP 403\nok /) });
  expect(JSON.stringify([added, passed, failed])).not.toContain(SECRET);
});

test('testAlert leaves a paused watch alone, and can try a receiver without keeping it', async () => {
  const [storage, stored, other] = [tempFolder(), await farEnd('slack'), await farEnd('webhook')];
  await addWatch({ storage, name: 'shop', seeds: ['https://a.test'], ...stored.settings });
  expect(await testAlert({ storage, watch: 'shop', ...other.settings })).toMatchObject([{ ok: true }]);
  expect(other.got()).toMatchObject([{ json: { type: 'change', test: true, url: 'https://a.test/' } }]);
  expect((await readWatches({ storage }))[0].settings.webhook).toBeUndefined();
  await pauseWatch('shop', { storage });
  await expect(testAlert({ storage })).rejects.toThrow('No active watch');
  await expect(testAlert({ storage, watch: 'shop' })).rejects.toThrow('is paused');
  expect(stored.requests).toEqual([]);
});

test.for([
  [{ smtp: `http://me:${SECRET}@mail.test` }, 'an smtp or smtps URL'],
  [{ discord: `discord.test/${SECRET}` }, 'an http or https URL'],
  [{ ntfy: `https://:${SECRET}@ntfy.test` }, 'the URL of a topic'],
  [{ email: 'a@a.test\r\nBcc: b@a.test' }, 'an e-mail address'],
  [{ digest: 'daily' }, 'a duration'],
])('%j is refused', async ([settings, cause]) => {
  const storage = tempFolder();
  await addWatch({ storage, name: 'shop', seeds: ['https://a.test'] });
  const { message } = await setWatch('shop', { storage, ...settings }).catch((error) => error);
  expect(message).toContain(cause);
  expect(message).not.toContain(SECRET);
});

test('e-mail without a mail server is pointed out before any change is due to be sent', async () => {
  const [storage, notices] = [tempFolder(), []];
  const { url } = await serve({});
  await expect(crawl({ storage, seeds: [url], email: 'a@a.test' })).rejects.toThrow('--email needs a mail server');
  await addWatch({ storage, name: 'shop', seeds: [url], email: 'a@a.test' });
  const stop = new AbortController();
  const onEvent = ({ type, message }) => type === 'notice' && notices.push(message) && stop.abort();
  await crawl({ storage, signal: stop.signal, onEvent });
  expect(notices[0]).toContain('"shop" has --email but no mail server');
});

test('status shows what was set aside, and which receiver fails', async () => {
  const [chat, hook] = [await farEnd('slack'), await farEnd('webhook')];
  const { run, folder } = storageFor({ ...chat.settings, ...hook.settings });
  chat.refuse('bad');
  hook.refuse('down');
  await run(['prices']);
  const { stdout } = await freshet(['status', '--storage', folder]);
  expect(stdout).toMatch(/Receivers that fail\n +The webhook on \S+ +HTTP 503\n/);
  expect(stdout).toMatch(/Set aside\n +1 notification +The Slack webhook on \S+ +HTTP 400 +https:\/\/a.test\/prices/);
});
