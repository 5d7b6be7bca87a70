import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { giveUp, ROOT, run, say } from './shell.js';
import { isBuilt, isInstalled } from './stamps.js';

const DOWNLOAD_TIMEOUT = 5 * 60_000;

/** Each with its Debian package. */
const TEST_PROGRAMS = {
  ps: 'procps',
  openssl: 'openssl',
  'redis-server': 'redis-server',
  curl: 'curl',
  sqlite3: 'sqlite3',
};

/** @returns {void} */
export function ensureBuild() {
  if (process.versions.node.localeCompare('20.18', 'en', { numeric: true }) < 0)
    giveUp(`freshet needs Node 20.18 or later, and this is ${process.version}.`);
  if (!isInstalled()) {
    say('installing packages with "npm ci"…');
    // No dependency needs its install script: SQLite and the compiler come as binaries inside their packages.
    const words = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
    if (!run('npm', words, { shell: process.platform === 'win32' })) giveUp('that failed; run "npm ci" to see why.');
  }
  if (!isBuilt()) {
    say('building…');
    if (!run(process.execPath, [join(ROOT, 'scripts/build.js')])) process.exit(1);
  }
}

/**
 * Finds a Chromium as freshet itself does, or installs one. Needs the build.
 * @returns {Promise<void>}
 */
export async function ensureBrowser() {
  // A browser that the user has named is for freshet to check.
  if (process.env.FRESHET_BROWSER) return;
  const { findBrowser } = await import(pathToFileURL(join(ROOT, 'dist/browser/find-browser.js')).href);
  /** @type {() => Promise<boolean>} */
  const isFound = () => findBrowser().then(Boolean, () => false);
  if (await isFound()) return;

  say("no Chromium found; downloading Playwright's…");
  const playwright = join(ROOT, 'node_modules/playwright/cli.js');
  // Its progress is shown, but not the stack traces that it prints without a network.
  const install = [playwright, 'install', '--no-shell', 'chromium'];
  if (run(process.execPath, install, { timeout: DOWNLOAD_TIMEOUT, stdio: ['ignore', 2, 'ignore'] })) {
    if (process.platform !== 'linux' || run(await findBrowser(), ['--version'], { stdio: 'ignore' })) return;
    say('installing the system libraries that it needs…');
    if (asRoot([process.execPath, playwright, 'install-deps', 'chromium'])) return;
    giveUp('Chromium lacks system libraries. Run: sudo npx playwright install-deps chromium');
  }
  if (!existsSync('/etc/debian_version')) giveUp('the download failed. Run: npx playwright install chromium');
  say("the download failed; trying Debian's chromium package…");
  if (!installDebianPackages(['chromium']) || !(await isFound()))
    giveUp('could not install it. Run: sudo apt-get install chromium');
}

/**
 * Installs what some tests run: a screen, a list of processes, a maker of certificates, Redis, and the manual's tools.
 * Where one cannot be had, its tests are skipped, but never in CI.
 * @returns {void}
 */
export function ensureTestPrograms() {
  // The tests only run faster with this one. Beside Debian's Chromium, it is of the same version.
  if (existsSync('/usr/lib/chromium/chromium') && !existsSync('/usr/bin/chromium-headless-shell')) {
    say('installing chromium-headless-shell for the tests…');
    installDebianPackages(['chromium-headless-shell']);
  }
  const screen = process.platform === 'linux' ? { 'xvfb-run': 'xvfb', xauth: 'xauth' } : {};
  const missing = Object.entries({ ...screen, ...TEST_PROGRAMS })
    .filter(([program]) => !run('sh', ['-c', `command -v ${program}`], { stdio: 'ignore' }))
    .map(([, debianPackage]) => debianPackage);
  if (missing.length === 0) return;
  say(`installing ${missing.join(', ')} for the tests…`);
  if (installDebianPackages(missing)) return;
  const outcome = process.env.CI ? 'will FAIL' : 'will be SKIPPED';
  say(`could not, so the tests that need ${missing.join(', ')} ${outcome}. Install that to run them.`);
}

/**
 * @param {readonly string[]} packages
 * @returns {boolean}
 */
function installDebianPackages(packages) {
  if (!existsSync('/etc/debian_version')) return false;
  // One stale source fails the update, yet the install may still work.
  asRoot(['apt-get', 'update', '-qq']);
  return asRoot([
    'env',
    'DEBIAN_FRONTEND=noninteractive',
    'apt-get',
    'install',
    '-y',
    '-qq',
    '--no-install-recommends',
    ...packages,
  ]);
}

/**
 * Runs a command as root where that takes no password.
 * @param {readonly string[]} command
 * @returns {boolean}
 */
function asRoot([program = '', ...words]) {
  if (process.getuid?.() === 0) return run(program, words);
  return run('sudo', ['-n', 'true'], { stdio: 'ignore' }) && run('sudo', ['-n', program, ...words]);
}
