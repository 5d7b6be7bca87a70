import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer as createHttpsServer } from 'node:https';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { judgeSpace } from '../../src/engine/doctor/storage.js';
import { refusalOf } from '../../src/settings/sign-in-refusal.js';
import { CredentialsFile, NO_ACCESS } from '../../src/store/credentials-file.js';
import { Store } from '../../src/store/store.js';
import { folderWithStorage } from '../release/setup.js';
import { certificate } from '../support/certificates.js';
import { freshet, stillRunning } from '../support/cli.js';
import { tempFolder } from '../support/folder.js';
import { freshetHere } from '../support/in-process.js';
import { proxyFor } from '../support/proxy.js';
import { httpEnd, mailEnd, SECRET, storageFor } from '../support/receivers.js';
import { closedServer, serve } from '../support/serve.js';

/** Gives each finding of one kind of check as a line. The browser is missing, which stops no other check. */
async function findings(check, storage, { words = [], env } = {}) {
  const flags = ['--storage', storage, '--json', '--browser', join(storage, 'no-browser'), ...words];
  const { stdout, stderr, lines } = await freshetHere(['doctor', ...flags], { env });
  expect(stdout).not.toContain(SECRET);
  expect(stderr).toBe('');
  for (const { state, advice } of lines()) expect(advice !== null).toBe(state === 'fault' || state === 'warning');
  return lines().flatMap((one) => (one.check === check ? `${one.state}: ${one.message} ${one.advice ?? ''}` : []));
}

const like = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

/** Stores watches named w0, w1 and so on. */
function storageWith(...watches) {
  const storage = tempFolder();
  const listed = watches.map(({ proxy, smtp, ...rest }, index) => ({ name: `w${index}`, seeds: ['a.test'], ...rest }));
  writeFileSync(join(storage, 'settings.json'), JSON.stringify({ watches: listed }));
  new CredentialsFile(storage).write(
    watches.map(({ proxy, smtp }, index) => [`w${index}`, { ...NO_ACCESS, proxy, smtp }]),
  );
  return storage;
}

function crawled() {
  const storage = tempFolder();
  Store.openForWriting(storage).close();
  return storage;
}

function execute(storage, sql) {
  const db = new DatabaseSync(join(storage, 'freshet.db'));
  db.exec(`${sql}; PRAGMA wal_checkpoint(TRUNCATE)`);
  db.close();
}

async function listening(server) {
  server.on('connection', (socket) => socket.on('error', () => {}));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `127.0.0.1:${server.address().port}`;
}

const silentServer = () => listening(createServer((socket) => socket.resume()));

/** A SOCKS5 proxy that asks for a password, and then reaches no host. */
const socksProxy = () =>
  listening(
    createServer((socket) => {
      const answers = [
        () => [5, 2],
        (login) => [1, login.includes(SECRET) ? 0 : 1],
        () => [5, 4, 0, 1, 0, 0, 0, 0, 0, 0],
      ];
      socket.on('data', (bytes) => socket.write(Buffer.from(answers.shift()(bytes))));
    }),
  );

describe('the browser', () => {
  const doctor = (words, env) => freshetHere(['doctor', '--storage', join(tempFolder(), 'none'), ...words], { env });
  const broken = (complaint) => {
    const path = join(tempFolder(), 'chromium');
    writeFileSync(path, `#!/bin/sh\necho '${complaint}' >&2\nsleep 0.2\nexit 1\n`, { mode: 0o755 });
    return ['--browser', path];
  };
  const asUser = (id) => {
    const spy = vi.spyOn(process, 'getuid').mockReturnValue(id);
    onTestFinished(() => spy.mockRestore());
  };

  test('renders a page, and warnings leave the status at 0', async () => {
    const storage = tempFolder();
    writeFileSync(join(storage, 'settings.json'), JSON.stringify({ feed: join(storage, 'feed.xml') }));
    const { stdout, status } = await doctor(['--storage', storage], { FRESHET_NO_SANDBOX: '1' });
    expect(stdout).toMatch(/^ok +browser +Chromium \d+\.[\d.]+ at .* renders a page/m);
    expect(stdout).toMatch(/^warning +sandbox +The sandbox is off.*\n +↳ \w/m);
    expect(stdout).toMatch(/^0 faults, \d warnings?\.\nNo message was sent.* test-alert/m);
    expect(status).toBe(0);
  });

  test('is a fault if it is missing or does not start', async () => {
    const missing = await doctor(['--browser', join(tempFolder(), 'none')]);
    expect(missing.stdout).toMatch(/^fault +browser +There is no browser at .*\n +↳ Give the path/m);
    expect(missing.status).toBe(1);
    const { stdout } = await doctor(broken('error while loading shared libraries: libnss3.so'));
    expect(stdout).toMatch(/^fault +browser .*libnss3.*\n.*install-deps/m);
  });

  test('that hangs is given up, and is not left behind', async () => {
    const path = join(tempFolder(), 'chromium');
    writeFileSync(path, '#!/bin/sh\necho $$ > "$0.pid"\nsleep 25\ntouch "$0.outlived"\n', { mode: 0o755 });
    const { stdout, status } = await freshet([
      'doctor',
      '--storage',
      tempFolder(),
      '--browser',
      path,
      '--timeout',
      '1s',
    ]);
    expect([status, stdout]).toEqual([1, expect.stringMatching(/^fault +browser .*^1 fault/ms)]);
    expect(existsSync(`${path}.outlived`)).toBe(false);
    // On a loaded machine, the deadline may pass before the script has written its id.
    const ids = existsSync(`${path}.pid`) ? [Number(readFileSync(`${path}.pid`, 'utf8'))] : [];
    await expect.poll(() => stillRunning(ids)).toEqual([]);
  });

  test.for([
    [1000, '', /^fault +sandbox +Chromium cannot use its sandbox.*\n.*Allow user namespaces/m],
    [1000, '1', /^warning +sandbox .*because FRESHET_NO_SANDBOX/m],
    [0, '', /^warning +sandbox .*for root/m],
  ])('without a usable sandbox, for user %i and FRESHET_NO_SANDBOX=%s', async ([user, variable, line]) => {
    asUser(user);
    expect((await doctor(broken('No usable sandbox!'), { FRESHET_NO_SANDBOX: variable })).stdout).toMatch(line);
  });
});

describe('the storage', () => {
  test('may be missing, and is not made', async () => {
    const parent = tempFolder();
    expect(await findings('storage', join(parent, 'a/b'))).toEqual(like(/does not exist yet/));
    expect(readdirSync(parent)).toEqual([]);
  });

  test('cannot be a file, or under one', async () => {
    const file = join(tempFolder(), 'file');
    writeFileSync(file, '', { mode: 0o755 });
    expect(await findings('storage', file)).toEqual(like(/^fault: Cannot write to .*not a folder/));
    expect(await findings('storage', join(file, 'under'))).toEqual(like(/^fault: Cannot make .*not a folder/));
  });

  test.skipIf(process.getuid?.() === 0)('must be writable', async () => {
    const storage = crawled();
    chmodSync(join(storage, 'freshet.db'), 0o400);
    expect(await findings('storage', storage)).toContainEqual(expect.stringMatching(/^fault: Cannot write to .*\.db/));
  });

  test('needs free space', () => {
    expect([10, 100, 1000].map((mebibytes) => judgeSpace('It', mebibytes * 2 ** 20).state)).toEqual([
      'fault',
      'warning',
      'ok',
    ]);
  });

  test('of the release is checked, and keeps every byte', async () => {
    const storage = join(folderWithStorage(), 'storage');
    const hook = await httpEnd('webhook');
    writeFileSync(join(storage, 'settings.json'), JSON.stringify(hook.settings));
    writeFileSync(join(storage, 'credentials.json'), '{}');
    // Any reader writes to SQLite's shared memory.
    const files = () =>
      readdirSync(storage).map((name) => [name, name.endsWith('-shm') || readFileSync(join(storage, name), 'base64')]);
    const before = files();
    expect((await findings('storage', storage)).slice(1)).toEqual(
      like(/^warning: .*older format 1/, /^ok: .*integrity/, /^ok: The settings/),
    );
    expect(await findings('receiver', storage)).toEqual(like(/^ok: The webhook/));
    expect(files()).toEqual(before);
  });

  test('is checked while a run holds it', async () => {
    const store = Store.openForWriting(tempFolder());
    onTestFinished(() => store.close());
    expect((await findings('storage', store.folder)).slice(1)).toEqual(like(/^ok: .*is running/, /^ok: .*integrity/));
  });

  test.for([
    [
      'newer',
      (storage) => execute(storage, 'PRAGMA user_version = 99'),
      /^fault: .*newer version.*Use the freshet that wrote/,
    ],
    [
      'no database',
      (storage) => writeFileSync(join(storage, 'freshet.db'), 'x'.repeat(5000)),
      /^fault: .*damaged.*backup/,
    ],
    [
      'damaged within',
      (storage) => {
        execute(storage, 'CREATE TABLE filler AS SELECT zeroblob(20000)');
        const path = join(storage, 'freshet.db');
        writeFileSync(path, readFileSync(path).fill(255, statSync(path).size - 10_000));
      },
      /^fault: .*fails SQLite's integrity check.*backup/,
    ],
  ])('is a fault if it is %s', async ([, spoil, line]) => {
    const storage = tempFolder();
    const source = crawled();
    execute(source, 'SELECT 1');
    writeFileSync(join(storage, 'freshet.db'), readFileSync(join(source, 'freshet.db')));
    spoil(storage);
    expect((await findings('storage', storage))[1]).toMatch(line);
  });

  test('is not waited for past the deadline', async () => {
    const [, last] = await findings('storage', crawled(), { words: ['--timeout', '1ms'] });
    expect(last).toMatch(/^warning: .*no answer in 1ms/);
  });

  test('has its damaged and exposed files named, and never quoted', async () => {
    const storage = tempFolder();
    writeFileSync(join(storage, 'settings.json'), `{"slack": ${SECRET}}`);
    writeFileSync(join(storage, 'credentials.json'), `{"proxy": ${SECRET}}`);
    chmodSync(join(storage, 'credentials.json'), 0o644);
    expect((await findings('storage', storage)).slice(1)).toEqual(
      like(/^warning: Other users.*600/, /^fault: .*settings.json is not valid JSON/, /^fault: .*damaged. Delete it/),
    );
    expect(await findings('receiver', storage)).toEqual(like(/^skipped: .*not known/));
  });
});

describe('a proxy', () => {
  /** It answers 407 without the password, and else as for a host that it cannot find. */
  async function httpProxy(status = 502) {
    const proxy = await serve({});
    proxy.server.on('connect', ({ headers }, socket) => {
      const isKnown = headers['proxy-authorization'] === `Basic ${btoa(`ann:${SECRET}`)}`;
      socket.end(`HTTP/1.1 ${isKnown ? status : 407} No\r\n\r\n`);
    });
    return proxy.host;
  }
  const talker = () => listening(createServer((socket) => socket.resume().end('220 this is no proxy\r\n')));

  test.for([
    ['takes the password', `http://ann:${SECRET}@`, httpProxy, /^ok: .*does not refuse/],
    ['refuses the password', `http://bob:${SECRET}@`, httpProxy, /^fault: .*refuses the user and password/],
    ['wants a password', 'http://', httpProxy, /^fault: .*asks for a user/],
    ['forbids the host', `http://ann:${SECRET}@`, () => httpProxy(403), /^warning: .*HTTP 403/],
    ['is a web server', `http://ann:${SECRET}@`, () => httpProxy(405), /^fault: .*as an HTTP proxy/],
    ['speaks no HTTP', 'http://', talker, /^fault: .*as an HTTP proxy/],
    ['speaks no TLS', 'https://', httpProxy, /^fault: .*TLS handshake failed/],
    ['is down', 'http://', async () => (await closedServer()).host, /^fault: .*connection refused/],
    ['speaks SOCKS', `socks5://ann:${SECRET}@`, socksProxy, /^ok: /],
    ['speaks SOCKS and refuses', 'socks5://ann:wrong@', socksProxy, /^fault: .*refuses the user/],
    ['speaks no SOCKS', 'socks5://', talker, /^fault: .*as a SOCKS5 proxy/],
    ['has a slash in its password', `http://${SECRET}:1/2@`, httpProxy, /^fault: .*percent-encoded/],
  ])('that %s', async ([, start, hostOf, line]) => {
    expect(await findings('proxy', storageWith({ proxy: start + (await hostOf()) }))).toEqual(like(line));
  });

  test('of the environment is checked if a watch would use it, and is asked for no real host', async () => {
    const proxy = await proxyFor({});
    const env = { HTTPS_PROXY: proxy.url, HTTP_PROXY: `ftp://ann:${SECRET}@127.0.0.1` };
    expect(await findings('proxy', tempFolder(), { env })).toEqual(
      like(/^ok: .*from HTTPS_PROXY/, /^fault: HTTP_PROXY is no/),
    );
    expect(proxy.asked).toEqual(['freshet-doctor.invalid:443']);
    expect(await findings('proxy', storageWith({ proxy: proxy.url }), { env })).toEqual(like(/^ok: .*from --proxy/));
    expect(await findings('proxy', tempFolder(), { env, words: ['--proxy', proxy.url] })).toEqual(
      like(/^ok: .*from --proxy/),
    );
  });
});

describe('receivers', () => {
  test('that work are sent nothing, and a mail server sees one login', async () => {
    let logins = 0;
    const onAuth = (_, __, done) => done(null, { user: ++logins });
    const [hook, mail, folder] = [await httpEnd('webhook'), await mailEnd({ onAuth }), tempFolder()];
    const own = { onChange: `touch ${join(folder, SECRET)}`, feed: join(folder, 'new/feed.xml') };
    const storage = storageWith(
      { ...hook.settings, ...mail.settings, ...own },
      { ...mail.settings, email: 'bob@a.test' },
    );
    expect(await findings('receiver', storage)).toEqual(
      like(/^ok: The webhook/, /^ok: The mail/, /^ok: .*command/, /^ok: The feed/),
    );
    expect([hook.requests, mail.got(), logins, readdirSync(folder)]).toEqual([[], [], 1, []]);
    expect(existsSync(join(storage, 'webhook.secret'))).toBe(false);
  });

  test('that do not work are each a fault', async () => {
    const [{ host: closed }, { settings: mail }, folder] = [await closedServer(), await mailEnd(), tempFolder()];
    mkdirSync(join(folder, 'feed.xml'));
    const cases = [
      [{ slack: `http://${closed}/${SECRET}` }, /connection refused.*--slack/],
      [
        { ntfy: `https://${await listening(createHttpsServer(certificate('own')))}/${SECRET}` },
        /certificate.*NODE_EXTRA/,
      ],
      [{ ...mail, smtp: mail.smtp.replace(SECRET, `not-${SECRET}`) }, /refused the user or password/],
      [{ ...mail, smtp: `smtp://${closed}` }, /refused the connection/],
      [{ email: mail.email }, /needs a mail server/],
      [{ onChange: `echo "${SECRET}` }, /not valid/],
      [{ onChange: `no-such-program ${SECRET}` }, /not found/],
      [{ feed: join(folder, 'feed.xml') }, /it is a folder/],
    ];
    const found = await findings('receiver', storageWith(...cases.map(([watch]) => watch)), {
      env: { FRESHET_SMTP_URL: '' },
    });
    expect(found).toEqual(like(...cases.map(([, cause]) => new RegExp(`^fault: .*${cause.source}`))));
  });

  test('behind TLS have their certificate checked before the login', async () => {
    const { settings } = await mailEnd({ secure: true, ...certificate('own') });
    const trusting = { ...settings, smtp: `${settings.smtp}?tls.rejectUnauthorized=false` };
    expect(await findings('receiver', storageWith(settings, trusting))).toEqual(like(/^fault: .*certificate/, /^ok: /));
  });

  test('and proxies that never answer meet the deadline', async () => {
    const host = await silentServer();
    const storage = storageWith({
      webhook: `https://${host}/`,
      email: 'a@a.test',
      smtp: `smtp://${host}`,
      proxy: host,
    });
    const [words, late] = [['--timeout', '200ms'], /^fault: .*no answer in 200ms/];
    expect(await findings('receiver', storage, { words })).toEqual(like(late, late));
    expect(await findings('proxy', storage, { words })).toEqual(like(late));
  });

  test('have their recorded failures reported', async () => {
    const [down, picky] = [await httpEnd('webhook'), await httpEnd('slack')];
    down.refuse('down');
    picky.refuse('bad');
    const settings = { ...down.settings, ...picky.settings };
    const { folder, run } = storageFor(settings);
    await run(['kettle']);
    writeFileSync(join(folder, 'settings.json'), JSON.stringify(settings));
    expect(await findings('receiver', folder)).toEqual(
      like(
        /^ok: The webhook/,
        /^fault: The webhook .*HTTP 503.*test-alert/,
        /^ok: The Slack/,
        /^warning: .*never accept 1 /,
      ),
    );
  });
});

test('a paused watch, and one that --watch leaves out, cause no connection', async () => {
  const far = await serve({});
  const own = { webhook: far.url, proxy: far.url, email: 'a@a.test', smtp: `smtp://${far.host}` };
  const storage = storageWith({ ...own, state: 'paused' }, {});
  expect(await findings('receiver', storage)).toEqual(like(/No receiver/, /^skipped: .*paused/));
  expect(await findings('proxy', storage, { words: ['--watch', 'w0'], env: { HTTPS_PROXY: far.url } })).toEqual(
    like(/paused/),
  );
  expect(await findings('receiver', storageWith(own, {}), { words: ['--watch', 'w1'] })).toEqual(like(/No receiver/));
  expect(far.connections()).toBe(0);
});

test('steps need their variables, and a refused sign-in is a fault', async () => {
  const signIn = { url: 'https://a.test/login', steps: [{ fill: '#password', with: `\${SHOP_PASSWORD}` }] };
  const storage = storageWith({ signIn });
  expect(await findings('steps', storage)).toEqual(like(/^fault: .*SHOP_PASSWORD/));
  const env = { SHOP_PASSWORD: SECRET };
  expect(await findings('steps', storage, { env })).toEqual(like(/^ok: /));
  vi.stubEnv('SHOP_PASSWORD', SECRET);
  new CredentialsFile(storage).write([['w0', { ...NO_ACCESS, refusal: refusalOf(signIn, 'the sign-in failed') }]]);
  expect(await findings('steps', storage, { env })).toEqual(like(/^fault: .*watches resume w0/));
});

test.for(['--watch none-such', '--timeout 0ms', '--proxy ftp://a.test'])('%s is wrong usage', async (flag) => {
  const { status, stdout, stderr } = await freshetHere(['doctor', '--storage', tempFolder(), ...flag.split(' ')]);
  expect([status, stdout, stderr]).toEqual([2, '', expect.stringMatching(/^freshet: .*\n$/)]);
});
