import type { RefreshOptions } from '../../engine/options.js';
import type { Summary } from '../../model/events.js';
import type { CommonFlags } from '../arguments.js';
import { INTERRUPTED, interruptSignal } from '../interrupt.js';
import { pauseForKeys } from '../keys.js';
import { print } from '../output.js';
import { Reporter } from '../reporter.js';
import { type ServeFlags, whileServing } from '../serving.js';
import { settingsFrom } from '../settings.js';
import { summaryText } from '../text/summary-text.js';

/** Any other flag is a setting. */
interface RunFlags
  extends CommonFlags,
    ServeFlags,
    Pick<RefreshOptions, 'all' | 'failed' | 'headed' | 'slowMo' | 'trace' | 'redis' | 'watch'> {
  readonly seeds?: string;
  readonly config?: string;
  readonly step?: boolean;
  readonly pauseOn?: readonly ('error' | 'change')[];
}

export async function run(command: Summary['command'], urls: readonly string[], flags: RunFlags): Promise<void> {
  const { storage, json = false, seeds: seedsFile, config, all, failed, watch: only, ...others } = flags;
  const { headed, slowMo, trace, redis, step, pauseOn = [], serve, host, port, token, ...typed } = others;
  const { settings, seeds: configured, watches } = await settingsFrom(typed, config);
  const listed = seedsFile === undefined ? [] : (await import('../seeds-file.js')).readSeedsFile(seedsFile);
  const seeds = [...urls, ...configured, ...listed];

  const reporter = new Reporter(json);
  const causes = step ? (['visit'] as const) : pauseOn;
  const pausing =
    causes.length > 0 ? pauseForKeys(causes, (message) => reporter.onEvent({ type: 'notice', message })) : undefined;
  const signal = interruptSignal();
  const options = {
    ...settings,
    watches,
    watch: only,
    storage,
    headed,
    slowMo,
    trace,
    redis,
    pausing,
    signal,
    onEvent: reporter.onEvent,
  };
  // The engine is slow to load, so the flags and files are checked first.
  const { crawl, refresh, watch } = await import('../../engine/commands.js');
  const summary = await whileServing({ storage, redis, serve, host, port, token }, () =>
    command === 'refresh'
      ? refresh({ ...options, all, failed, urls })
      : { crawl, watch }[command]({ ...options, seeds }),
  ).finally(() => reporter.end());
  if (!json) print(summaryText(summary, storage));
  if (summary.interrupted) process.exitCode = INTERRUPTED;
}
