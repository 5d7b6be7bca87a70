import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { freshet } from '../support/cli.js';
import { tempFolder } from '../support/folder.js';
import { freshetHere } from '../support/in-process.js';
import { serve } from '../support/serve.js';
import { asFlags, inCamelCase, RULE, SETTINGS } from './settings.js';
import { folderWithStorage, succeed } from './setup.js';

// A flag that ends in "=" takes a value.
const COMMON = '-h --help --storage= --json';
const SERVER = '--port= --host= --token=';
const REGIONS = '--content= --ignore= --wait-for=';
const INTERVALS = '--min-interval= --max-interval=';
const OVERRIDES = `${REGIONS} ${INTERVALS} --ignore-text= --min-change=`;
const ORDER = '--strategy= --recompute-every= --topic= --topic-example=';
const BUDGET = '--policy= --every= --budget=';
const LOAD = `--config= --proxy= --header= --auth= --storage-state= --locale= --timezone= --viewport= --allow-private
  --no-allow-private --delay= --timeout= --browser= --headed`;
const RUN = `${LOAD} ${OVERRIDES} ${ORDER} ${BUDGET} --scope= --include= --exclude= --max-pages= --max-depth= --sitemaps=
  --click --no-click --route --no-route --revalidate --no-revalidate --allow-traps --no-allow-traps --min-relevance=
  --queries= --concurrency= --keep-versions= --keep-for= --webhook= --slack= --on-change= --feed= --redis= --slow-mo=
  --step --pause-on= --trace`;

const COMMANDS = {
  crawl: `${RUN} ${SERVER} --seeds= --serve`,
  refresh: `${RUN} --all --failed`,
  watch: `${RUN} ${SERVER} --seeds= --serve`,
  status: '--redis=',
  changes: '--since=',
  diff: '--from= --to=',
  show: '--version=',
  search: '--limit=',
  why: '',
  inspect: `${LOAD} ${REGIONS} --screenshot=`,
  login: '--proxy= --browser=',
  'rules list': '',
  'rules add': OVERRIDES,
  'rules remove': '',
  export: '--format= --out= --chunks --all --since=',
  serve: `${SERVER} --browser= --redis=`,
  worker: '--redis= --concurrency= --browser=',
  mcp: '',
  'simulate order': `${ORDER} --seeds= --plot=`,
  'simulate revisit': `${BUDGET} ${INTERVALS} --until=`,
  demo: `${SERVER} --headed --browser= --serve`,
};

/** Values for the flags that the parser itself checks, and that would refuse "1". */
const VALUES = { '--since=': '1d', '--until=': '2026-01-31', '--pause-on=': 'error', '--format=': 'csv' };

function flagsIn(help) {
  return [...help.matchAll(/^ {2}(-[\w-]+(?:, -[\w-]+)*)( [<[])?/gm)].flatMap(([, names, value]) =>
    names.split(', ').map((name) => (value ? `${name}=` : name)),
  );
}

test.for(Object.keys(COMMANDS))('"%s" takes every flag of the release', async (command) => {
  const [words, cwd] = [command.split(' '), tempFolder()];
  const { stdout } = await succeed([...words, '--help'], { cwd });
  expect(stdout).toMatch(new RegExp(`^Usage: freshet .*\\b${words.at(-1)}\\b`));
  const listed = flagsIn(stdout);
  const unlisted = `${COMMON} ${COMMANDS[command]}`.match(/\S+/g).filter((flag) => !listed.includes(flag));
  const opposite = (flag) => (flag.endsWith('=') ? flag.slice(0, -1) : `${flag}=`);
  expect(
    unlisted.filter((flag) => listed.includes(opposite(flag))),
    'flags that have gained or lost their value',
  ).toEqual([]);
  if (unlisted.length === 0) return;

  // The help may hide a flag that works. The parser names the first flag that it does not know.
  const given = unlisted.map((flag) => (flag.endsWith('=') ? flag + (VALUES[flag] ?? '1') : flag));
  const { stderr } = await freshetHere([...words, ...given, '--not-a-flag'], { cwd });
  expect(stderr, unlisted.join(' ')).toContain('--not-a-flag');
});

test.for(['-V', '--version'])('%s prints the version', async (flag) => {
  expect((await succeed([flag])).stdout).toMatch(/^\d+\.\d+\.\d+\S*\n$/);
});

test.for(['-h', 'help'])('%s prints the help', async (word) => {
  expect((await succeed([word])).stdout).toContain('crawl');
});

test('every setting is taken as a flag, and from a config file in either spelling', async () => {
  const cwd = tempFolder();
  const yaml = Object.entries({ ...SETTINGS, seeds: ['http://site.test'], rules: [RULE] });
  writeFileSync(join(cwd, 'all.yaml'), yaml.map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`).join(''));
  writeFileSync(join(cwd, 'all.json'), JSON.stringify(inCamelCase({ ...SETTINGS, rules: [inCamelCase(RULE)] })));
  writeFileSync(join(cwd, 'wrong.yaml'), 'not-a-setting: 1');
  writeFileSync(join(cwd, 'session.json'), '{ "cookies": [], "origins": [] }');
  // Settings are checked first, so a refresh that gets as far as the missing storage has accepted them.
  const [wrong, ...accepted] = await Promise.all(
    [['--config', 'wrong.yaml'], ['--config', 'all.yaml'], ['--config', 'all.json'], asFlags(SETTINGS)].map((flags) =>
      freshetHere(['refresh', ...flags], { cwd }),
    ),
  );
  expect(wrong).toMatchObject({ status: 2, stderr: expect.stringContaining('not-a-setting') });
  for (const { status, stderr } of accepted) expect(status, stderr).toBe(1);
  expect(new Set(accepted.map(({ stderr }) => stderr))).toEqual(new Set([expect.stringContaining('./storage')]));
});

// Status 130 is pinned with the HTTP API, whose tests have something running to stop.
describe('the exit status', () => {
  test.for([
    [2, 'an unknown command', ['not-a-command']],
    [2, 'a missing argument', ['show']],
    [1, 'a storage that is not there', ['status']],
  ])('is %i for %s', async ([status, , words]) => {
    expect(await freshet(words, { cwd: tempFolder() })).toMatchObject({ status, stdout: '' });
  });
});

// FRESHET_TOKEN is pinned with the HTTP API, and FRESHET_WEBHOOK_SECRET with the webhook's signature.
describe('the environment', () => {
  test('FRESHET_BROWSER names the browser, and FRESHET_NO_SANDBOX turns its sandbox off', async () => {
    const cwd = tempFolder();
    writeFileSync(join(cwd, 'browser'), `#!/bin/sh\necho "$@" > '${join(cwd, 'arguments')}'\nexit 1`, { mode: 0o755 });
    writeFileSync(join(cwd, 'page.html'), '<p>Hello</p>');
    const env = {
      FRESHET_BROWSER: join(cwd, 'browser'),
      FRESHET_NO_SANDBOX: '1',
      // Root gets no sandbox in any case.
      NODE_OPTIONS: '--import=data:text/javascript,process.getuid=()=>1000',
    };
    expect((await freshet(['inspect', 'page.html'], { cwd, env })).status).toBe(1);
    expect(readFileSync(join(cwd, 'arguments'), 'utf8')).toContain('--no-sandbox');
  });

  test("FRESHET_DEBUG prints an error's stack", async () => {
    const { stderr } = await freshet(['status'], { cwd: tempFolder(), env: { FRESHET_DEBUG: '1' } });
    expect(stderr).toMatch(/^\s+at /m);
  });

  test('FRESHET_REDIS_PASSWORD is sent to Redis, and a Redis that is unusable gives status 1', async () => {
    const { server, host } = await serve({});
    let heard = '';
    server.removeAllListeners('connection').on('connection', async (socket) => {
      heard += await once(socket, 'data');
      socket.destroy();
    });
    const env = { FRESHET_REDIS_PASSWORD: 'made-up-password' };
    expect((await freshet(['status', '--redis', `redis://${host}`], { cwd: tempFolder(), env })).status).toBe(1);
    expect(heard).toContain('made-up-password');
  });

  test('NO_COLOR takes the colours out of a terminal', async () => {
    const cwd = folderWithStorage();
    const terminal = { TERM: 'xterm', NODE_OPTIONS: '--import=data:text/javascript,process.stdout.isTTY=true' };
    const changes = async (NO_COLOR) => (await freshet(['changes'], { cwd, env: { ...terminal, NO_COLOR } })).stdout;
    expect(await changes('')).toContain('\x1b[');
    expect(await changes('1')).not.toContain('\x1b[');
  });
});
