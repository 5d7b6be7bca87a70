import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { expect, onTestFinished } from 'vitest';
import { Notifier } from '../../src/deliver/notify/notifier.js';
import { resolveSettings } from '../../src/model/settings.js';
import { deliveryFaultsIn } from '../../src/queries/delivery-faults.js';
import { CredentialsFile, NO_ACCESS } from '../../src/store/credentials-file.js';
import { Store } from '../../src/store/store.js';
import { TestClock } from './clock.js';
import { tempFolder } from './folder.js';
import { serve } from './serve.js';

// Each far end has the `settings` that name it, and `got()`, the messages that it accepted, each with its text as `all`.
// After `refuse(how, pattern)`, it refuses in that way every message that matches; `refuse()` ends that.

/** It stands in each far end's path, command line or password. */
export const SECRET = 'sesame';

function refusing() {
  let [way, pattern] = [];
  return {
    refuse(how, matching = /^/) {
      [way, pattern] = [how, matching];
    },
    wayFor: (all) => (way && pattern.test(all) ? way : undefined),
  };
}

export async function httpEnd(setting) {
  const [got, { refuse, wayFor }] = [[], refusing()];
  const statuses = { down: 503, large: 413, bad: 400, unclear: 403 };
  const server = await serve({
    '*': async (request) => {
      const all = await text(request);
      const way = wayFor(all);
      if (way) return typeof way === 'string' ? { status: statuses[way], body: `Cannot POST ${request.url}` } : way;
      got.push({ all, headers: request.headers, json: setting === 'ntfy' ? undefined : JSON.parse(all) });
      return { status: 200 };
    },
  });
  return { settings: { [setting]: `${server.url}/${SECRET}` }, got: () => got, refuse, requests: server.requests };
}

function mailOf(raw) {
  const [text, html] = ['plain', 'html'].map((type) => {
    const [, head, body] = new RegExp(`Content-Type: text/${type}(.*?)\r\n\r\n(.*?)\r\n----_`, 's').exec(raw);
    if (head.includes('base64')) return Buffer.from(body, 'base64').toString();
    if (!head.includes('quoted-printable')) return body;
    return decodeURIComponent(body.replaceAll('=\r\n', '').replaceAll('%', '%25').replaceAll('=', '%'));
  });
  return { all: text, html, head: raw.split('\r\n\r\n')[0] };
}

export async function mailEnd(options = {}) {
  const [got, { refuse, wayFor }] = [[], refusing()];
  const codes = { down: 451, large: 552, bad: 554, unclear: 550 };
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 1,
    onAuth: ({ password }, _, done) => done(password === SECRET ? null : new Error(`Not ${password}`), { user: 1 }),
    async onData(stream, { envelope, secure }, done) {
      const mail = mailOf(await text(stream));
      const way = wayFor(mail.all);
      if (way) return done(Object.assign(new Error(`No, ${SECRET}`), { responseCode: codes[way] }));
      got.push({ ...mail, secure, from: envelope.mailFrom.address, to: envelope.rcptTo.map(({ address }) => address) });
      done();
    },
    ...options,
  });
  // A client that distrusts the certificate hangs up.
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));
  const smtp = `${options.secure ? 'smtps' : 'smtp'}://ann:${SECRET}@127.0.0.1:${server.server.address().port}`;
  return { settings: { email: 'ann@a.test', smtp }, got: () => got, refuse };
}

function commandEnd() {
  const folder = tempFolder();
  const [log, refused] = [join(folder, SECRET), join(folder, 'refused')];
  const refuse = (how, pattern = /^/) => writeFileSync(refused, how ? `${pattern.source}\n` : '');
  refuse();
  const onChange = `line=$(cat); ! printf %s "$line" | grep -qEf '${refused}' && printf '%s\\n' "$line" >> '${log}'`;
  const got = () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []).map((all) => ({ all }));
  return { settings: { onChange }, got, refuse };
}

export const farEnd = async (kind) =>
  kind === 'email' ? mailEnd() : kind === 'command' ? commandEnd() : httpEnd(kind);

/** A change to the page `/name`, whose headline is the name. */
export function change(name, { diff, ...fields } = {}) {
  const whole = { hunks: [], items: null, facts: [], headline: name, ...diff };
  return { url: `https://a.test/${name}`, title: 'A page', kind: 'changed', at: 0, version: 2, diff: whole, ...fields };
}

export const DOWN = {
  type: 'health',
  id: '1',
  watch: 'w0',
  site: 'a.test',
  state: 'down',
  reason: 'no answer',
  at: '',
};

/** A storage with a watch for each of these settings. Each `run` opens it anew, as cron would. */
export function storageFor(...settings) {
  const [folder, clock, notices] = [tempFolder(), new TestClock(), []];
  const open = () => {
    new CredentialsFile(folder).write(settings.map(({ smtp }, index) => [`w${index}`, { ...NO_ACCESS, smtp }]));
    const [store, stop] = [Store.openForWriting(folder), new AbortController()];
    const all = settings.map((own, index) => ({ id: index + 1, name: `w${index}`, settings: resolveSettings(own) }));
    const context = { signal: stop.signal, clock, notice: (line) => notices.push(line), fail: expect.unreachable };
    const notifier = new Notifier(store, { all }, context);
    notifier.update();
    const tell = (changes, watches = all) =>
      store.transaction(() => {
        for (const one of changes) notifier.changed(typeof one === 'string' ? change(one) : one, watches);
      });
    const close = async () => {
      stop.abort();
      await notifier.close();
      store.close();
    };
    return { store, notifier, all, tell, close };
  };
  /** Takes the run's changes, or a function that queues them. Gives what `status` would say of delivery. */
  const run = async (work = []) => {
    const parts = open();
    try {
      if (Array.isArray(work)) parts.tell(work);
      else await work(parts);
      await parts.notifier.flush();
      const waiting = parts.store.outbox.counts().reduce((sum, { count }) => sum + count, 0);
      return { waiting, ...deliveryFaultsIn(parts.store, clock.now()) };
    } finally {
      await parts.close();
    }
  };
  return { folder, clock, notices, settings, run };
}
