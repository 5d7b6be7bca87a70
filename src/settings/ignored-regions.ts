import type { Overrides } from '../model/rules.js';
import type { WatchSettings } from '../model/watch.js';
import { listedWatches, watchNamed } from '../model/watch-list.js';
import { matchesGlob } from '../site/glob.js';
import { SettingsFile } from '../store/settings-file.js';
import { changeListed } from './watch-edits.js';

export interface IgnoredRegion {
  readonly selector: string;
  /** The patterns of the rules that name it. `*` also stands for the watch's own `ignore`. */
  readonly matches: readonly string[];
}

/** All the settings that can ignore a region. */
export type Ignoring = Required<Pick<WatchSettings, 'ignore' | 'rules'>>;

const selectorsOf = ({ ignore }: Overrides): string[] => [ignore ?? []].flat();

/** The selectors by which a watch ignores regions of a page. */
export function ignoredRegions(storage: string, watch: string, url: string): IgnoredRegion[] {
  const { ignore, rules } = watchNamed(listedWatches(new SettingsFile(storage).read()), watch).settings;
  const inForce = [{ match: '*', ignore }, ...(rules ?? [])].filter(({ match }) => matchesGlob(url, match));
  return [...new Set(inForce.flatMap(selectorsOf))].map((selector) => ({
    selector,
    matches: [...new Set(inForce.filter((rule) => selectorsOf(rule).includes(selector)).map(({ match }) => match))],
  }));
}

/** Takes a selector out of every rule that applies it to a page. Returns the settings as they were. */
export function restoreRegion(storage: string, watch: string, url: string, selector: string): Ignoring {
  const without = <Some extends Overrides>(some: Some): Some => {
    if (!selectorsOf(some).includes(selector)) return some;
    const { ignore: _, ...rest } = some;
    const ignore = selectorsOf(some).filter((other) => other !== selector);
    return { ...rest, ...(ignore.length > 0 && { ignore }) } as Some;
  };
  let before: Ignoring = { ignore: null, rules: null };
  changeListed(storage, watch, ({ settings }) => {
    before = { ignore: settings.ignore ?? null, rules: settings.rules ?? null };
    const rules = settings.rules
      ?.map((rule) => (matchesGlob(url, rule.match) ? without(rule) : rule))
      .filter((rule) => Object.keys(rule).length > 1);
    return { settings: { ...without(settings), ...(rules && { rules }) } };
  });
  return before;
}
