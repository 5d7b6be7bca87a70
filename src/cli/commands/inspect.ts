import { extname } from 'node:path';
import { inspect } from '../../engine/inspect.js';
import { jsonLine } from '../../model/printable.js';
import type { WatchFlags } from '../arguments.js';
import { INTERRUPTED, interruptSignal } from '../interrupt.js';
import { log, printEach, saveFile } from '../output.js';
import { settingsFrom } from '../settings.js';
import { inspectionText } from '../text/inspection-text.js';

/** Any other flag is a setting. */
interface InspectFlags extends WatchFlags {
  readonly config?: string;
  readonly screenshot?: string;
  readonly headed?: boolean;
}

export async function run(targets: readonly string[], flags: InspectFlags): Promise<void> {
  const { storage, json, watch, config, screenshot: file, headed = false, ...typed } = flags;
  const signal = interruptSignal();
  const screenshot = file === undefined ? undefined : /\.jpe?g$/i.test(file) ? 'jpeg' : 'png';
  const { settings } = await settingsFrom(typed, config);
  const inspections = inspect(targets, { storage, watch, settings, headed, screenshot, signal, signsIn: true });
  let [count, failures] = [0, 0];
  try {
    for await (const { screenshot: picture, ...inspection } of inspections) {
      const { url, error } = inspection;
      if (error) log(`freshet: Could not inspect ${url}: ${error}.`);
      if (json) await printEach([inspection], jsonLine);
      else if (!error) await printEach([inspection], (page) => (count > failures ? '\n' : '') + inspectionText(page));
      count++;
      failures += Number(error !== null);
      if (file && !picture && !error) log(`freshet: ${url} is a document, so it has no screenshot.`);
      if (!picture || !file) continue;
      const path = targets.length > 1 ? numbered(file, count) : file;
      saveFile(path, picture);
      log(`Wrote ${path}.`);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  if (signal.aborted) process.exitCode = INTERRUPTED;
  else if (failures === count) process.exitCode = 1;
}

function numbered(file: string, number: number): string {
  return `${file.slice(0, file.length - extname(file).length)}-${number}${extname(file)}`;
}
