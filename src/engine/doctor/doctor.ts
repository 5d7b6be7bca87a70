import pLimit from 'p-limit';
import { LIMITS } from '../../model/limits.js';
import { watchNamed } from '../../model/watch-list.js';
import { type BrowserCheckOptions, checkBrowser } from './browser.js';
import { type Check, checkOf, type Finding, faultOf, skipped } from './check.js';
import { proxyChecks } from './proxies.js';
import { receiverChecks } from './receivers.js';
import { checkSteps } from './steps.js';
import { checkDatabase, checkFolder } from './storage.js';
import { readStored, type Stored } from './stored.js';

const CHECKS_AT_ONCE = 16;

export interface DoctorOptions extends Pick<BrowserCheckOptions, 'onStuck'> {
  readonly storage: string;
  /** Only this watch's proxy, receivers and steps. */
  readonly watch?: string | undefined;
  readonly browser?: string | undefined;
  /** Checked in place of the stored proxies and the environment's. */
  readonly proxy?: string | undefined;
  /** Milliseconds that each check may take. */
  readonly timeout?: number | undefined;
  readonly signal: AbortSignal;
}

/** Some lines of the report, and the check to blame if making them throws. */
type Job = readonly [check: Check['check'], run: () => Promise<Check[]>];

/** Checks all that a run needs, and changes nothing. It throws only for an unknown watch, and when the signal fires. */
export async function* doctor(options: DoctorOptions): AsyncGenerator<Check> {
  const { storage, browser, timeout = LIMITS.doctorLocalMilliseconds, signal, onStuck } = options;
  const stored = readStored(storage);
  const jobs = watchJobs(stored, options);
  const settled = ([check, run]: Job): Promise<Check[]> =>
    run().catch((error: unknown) => [checkOf(check, faultOf(error, 'Mend that, and run "freshet doctor" again.'))]);

  // These go one by one, since starting a browser takes processor time that would count against other deadlines.
  const local: Job[] = [
    ['browser', () => checkBrowser(browser, stored.browser, { timeout, signal, onStuck })],
    jobOf('storage', () => checkFolder(storage)),
    jobOf('storage', () => checkDatabase(storage, { timeout, signal })),
    jobOf('storage', () => stored.findings),
  ];
  const unlessStopped = (checks: Check[]): Check[] => {
    signal.throwIfAborted();
    return checks;
  };
  for (const job of local) yield* unlessStopped(await settled(job));
  const limit = pLimit(CHECKS_AT_ONCE);
  for (const checks of jobs.map((job) => limit(settled, job))) yield* unlessStopped(await checks);
}

function watchJobs(stored: Stored, options: DoctorOptions): Job[] {
  const { watch: only, proxy, timeout = LIMITS.doctorConnectionMilliseconds, signal } = options;
  const patience = { timeout, signal };
  const all = stored.watches && only !== undefined ? [watchNamed(stored.watches, only)] : (stored.watches ?? []);
  const active = all.filter(({ isPaused }) => !isPaused);
  const paused = all.filter(({ isPaused }) => isPaused).map(({ name }) => name);
  const skip = (check: Check['check'], why: string, watches?: string[]): Job =>
    jobOf(check, () => [skipped(why)], watches);
  const unread = !stored.watches ? 'settings.json' : stored.hasCredentials ? undefined : 'credentials.json';
  const isIdle = paused.length > 0 && active.length === 0;
  const ofPaused = (check: Check['check']): Job[] =>
    paused.length > 0 ? [skip(check, 'Nothing is contacted for a paused watch.', paused)] : [];

  const proxies = (): Job[] => {
    if (proxy === undefined && unread)
      return [skip('proxy', `The proxies are not known while ${unread} cannot be read.`)];
    if (proxy === undefined && isIdle) return ofPaused('proxy');
    return proxyChecks(active, proxy, patience).map((run) => ['proxy', run]);
  };
  const receivers = (): Job[] => {
    if (!stored.watches) return [skip('receiver', `The receivers are not known while ${unread} cannot be read.`)];
    const checks = isIdle ? [] : receiverChecks(active, stored, patience);
    return [...checks.map((run): Job => ['receiver', run]), ...ofPaused('receiver')];
  };
  return [
    ...proxies(),
    ...receivers(),
    ...active.map((watch) => jobOf('steps', () => checkSteps(watch), [watch.name])),
  ];
}

function jobOf(check: Check['check'], find: () => readonly Finding[] | Promise<Finding[]>, watches?: string[]): Job {
  return [check, async () => (await find()).map((finding) => checkOf(check, finding, watches))];
}
