import { expect, test } from 'vitest';
import { lacks, start } from '../support/cli.js';
import { tempFolder } from '../support/folder.js';
import { freshetHere } from '../support/in-process.js';
import { app, redirect, serve } from '../support/serve.js';

test.skipIf(lacks('xvfb-run'))('login keeps cookies and local storage for later crawls', async () => {
  const cwd = tempFolder();
  const site = await serve({
    '/login': app(
      "localStorage.token = 'kept'",
      '<form method="post" action="/enter"></form><img src="x:" onerror="setTimeout(() => document.forms[0].submit(), 100)">',
    ),
    '/enter': { status: 303, headers: { location: '/welcome', 'set-cookie': 'session=1; HttpOnly' } },
    '/welcome': app("fetch('/arrived')"),
    '/': ({ headers }) =>
      headers.cookie === 'session=1' ? app("main.append('Token ' + localStorage.token)") : redirect('/login'),
  });
  const login = start(['login', `${site.url}/login`], { cwd, under: ['xvfb-run', '-a'] });
  await expect.poll(() => site.hits('/arrived')).toBe(1);
  login.child.stdin.write('\n');
  expect(await login.ended).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Kept 1 cookie and the local storage'),
  });
  await freshetHere(['crawl', site.url], { cwd });
  expect((await freshetHere(['export'], { cwd })).lines()).toMatchObject([{ text: 'Token kept' }]);
});
