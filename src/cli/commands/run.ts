import { crawl, refresh, watch } from '../../engine/commands.js';
import type { Summary } from '../../model/events.js';
import type { CommonFlags } from '../flags.js';
import { INTERRUPTED, interruptSignal } from '../interrupt.js';
import { pauseForKeys } from '../keys.js';
import { print } from '../output.js';
import { Reporter } from '../reporter.js';
import { readSeedsFile } from '../seeds-file.js';
import { type ServeFlags, whileServing } from '../serving.js';
import { settingsFrom } from '../settings.js';
import { summaryText } from '../text/summary-text.js';

/** Any other flag is a setting. */
interface RunFlags extends CommonFlags, ServeFlags {
  readonly seeds?: string;
  readonly config?: string;
  readonly all?: boolean;
  readonly failed?: boolean;
  readonly headed?: boolean;
  readonly slowMo?: string;
  readonly step?: boolean;
  readonly pauseOn?: readonly ('error' | 'change')[];
  readonly trace?: boolean;
  readonly redis?: string;
}

export async function runCommand(command: Summary['command'], urls: readonly string[], flags: RunFlags): Promise<void> {
  const { storage, json = false, seeds: seedsFile, config, all, failed, ...others } = flags;
  const { headed, slowMo, trace, redis, step, pauseOn = [], serve, host, port, token, ...typed } = others;
  const { settings, seeds: configured } = await settingsFrom(typed, config);
  const seeds = [...urls, ...configured, ...(seedsFile === undefined ? [] : readSeedsFile(seedsFile))];

  const reporter = new Reporter(json);
  const causes = step ? (['visit'] as const) : pauseOn;
  const pausing =
    causes.length > 0 ? pauseForKeys(causes, (message) => reporter.onEvent({ type: 'notice', message })) : undefined;
  const options = {
    ...settings,
    storage,
    headed,
    slowMo,
    trace,
    redis,
    pausing,
    signal: interruptSignal(),
    onEvent: reporter.onEvent,
  };
  const summary = await whileServing({ storage, redis, serve, host, port, token }, () =>
    command === 'refresh' ? refresh({ ...options, all, failed }) : { crawl, watch }[command]({ ...options, seeds }),
  ).finally(() => reporter.end());
  if (!json) print(summaryText(summary, storage));
  if (summary.interrupted) process.exitCode = INTERRUPTED;
}
