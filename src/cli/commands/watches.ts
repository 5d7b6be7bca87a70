import { Control } from '../../engine/control.js';
import { addWatch, addWatchForEach, pauseWatch, removeWatch, resumeWatch, setWatch } from '../../engine/watches.js';
import { checkWatchSettings } from '../../model/check-watch.js';
import { counted } from '../../model/counted.js';
import { FreshetError } from '../../model/errors.js';
import { jsonLine } from '../../model/printable.js';
import type { WatchSettings } from '../../model/watch.js';
import type { WatchRecord } from '../../queries/watches.js';
import { forgetRefusal } from '../../settings/sign-in-refusal.js';
import { type CommonFlags, flagOf } from '../arguments.js';
import { print, printEach } from '../output.js';
import { settingsFrom } from '../settings.js';
import { commandLine } from '../text/words.js';

/** Any other flag is a setting. */
interface EditFlags extends CommonFlags {
  readonly name?: string;
  readonly seeds?: string;
  readonly config?: string;
}

export async function add(urls: readonly string[], { name, ...flags }: EditFlags): Promise<void> {
  const { storage, json } = flags;
  const { settings, seeds } = await givenBy(urls, flags);
  const isImport = flags.seeds !== undefined && name === undefined;
  const added = isImport
    ? await addWatchForEach({ ...settings, storage, seeds })
    : [await addWatch({ ...settings, storage, seeds, name })];
  if (json) return void (await printEach(added, jsonLine));
  const known = new Set(seeds).size - added.length;
  const what = isImport
    ? `${counted(added.length, 'watch', 'watches')}${known > 0 ? `; ${counted(known, 'URL')} had one already` : ''}`
    : `the watch ${added[0]?.name}`;
  const next = new Control(storage).isRunning
    ? 'The run that is under way takes it from here.'
    : `Next: ${commandLine(['watch'], storage)}`;
  print(`Added ${what}.\n${next}`);
}

export async function set(name: string, urls: readonly string[], flags: EditFlags): Promise<void> {
  const { settings, seeds } = await givenBy(urls, flags);
  if (seeds.length + Object.keys(settings).length === 0)
    throw new FreshetError('usage', 'Give a setting to change, such as --every 1h, or the new seeds.');
  tell(
    'Changed',
    await setWatch(name, { ...settings, storage: flags.storage, seeds: seeds.length > 0 ? seeds : undefined }),
    flags,
  );
}

export async function pause(name: string, flags: CommonFlags): Promise<void> {
  tell('Paused', await pauseWatch(name, flags), flags);
}

export async function resume(name: string, flags: CommonFlags): Promise<void> {
  const watch = await resumeWatch(name, flags);
  // Only a person's word counts, and programs and models call `resumeWatch` too.
  forgetRefusal(flags.storage, name);
  tell('Resumed', watch, flags);
}

export async function remove(name: string, flags: CommonFlags & { delete?: boolean }): Promise<void> {
  const removed = await removeWatch(name, flags);
  const held = `${counted(removed.pages, 'page')} and ${counted(removed.versions, 'version')}`;
  const rest = removed.deleted
    ? `, and dropped ${held}.`
    : removed.pages > 0
      ? `. The storage keeps its ${held}.`
      : '.';
  print(flags.json ? jsonLine(removed) : `Removed the watch ${name}${rest}`);
}

async function givenBy(
  urls: readonly string[],
  flags: EditFlags,
): Promise<{ settings: WatchSettings; seeds: string[] }> {
  const { storage: _, json: __, seeds: file, config, ...typed } = flags;
  const { settings, seeds, watches } = await settingsFrom(typed, config);
  if (watches)
    throw new FreshetError('usage', `${config} lists watches of its own; give it to crawl, refresh or watch.`);
  const listed = file === undefined ? [] : (await import('../seeds-file.js')).readSeedsFile(file);
  return { settings: checkWatchSettings(settings, flagOf), seeds: [...urls, ...seeds, ...listed] };
}

function tell(verb: string, watch: WatchRecord, { json }: CommonFlags): void {
  print(json ? jsonLine(watch) : `${verb} the watch ${watch.name}.`);
}
