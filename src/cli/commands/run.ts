import { crawl, refresh, watch } from '../../engine/commands.js';
import type { Summary } from '../../model/events.js';
import type { CommonFlags } from '../flags.js';
import { INTERRUPTED, interruptSignal } from '../interrupt.js';
import { print } from '../output.js';
import { Reporter } from '../reporter.js';
import { readSeedsFile } from '../seeds-file.js';
import { settingsFrom } from '../settings.js';
import { summaryText } from '../text/summary-text.js';

/** Any other flag is a setting. */
interface RunFlags extends CommonFlags {
  readonly seeds?: string;
  readonly config?: string;
  readonly all?: boolean;
  readonly failed?: boolean;
  readonly headed?: boolean;
  readonly slowMo?: string;
}

export async function runCommand(command: Summary['command'], urls: readonly string[], flags: RunFlags): Promise<void> {
  const { storage, json = false, seeds: seedsFile, config, all, failed, headed, slowMo, ...typed } = flags;
  const { settings, seeds: configured } = await settingsFrom(typed, config);
  const seeds = [...urls, ...configured, ...(seedsFile === undefined ? [] : readSeedsFile(seedsFile))];

  const reporter = new Reporter(json);
  const options = { ...settings, storage, headed, slowMo, signal: interruptSignal(), onEvent: reporter.onEvent };
  const running =
    command === 'refresh' ? refresh({ ...options, all, failed }) : { crawl, watch }[command]({ ...options, seeds });
  const summary = await running.finally(() => reporter.end());
  if (!json) print(summaryText(summary, storage));
  if (summary.interrupted) process.exitCode = INTERRUPTED;
}
