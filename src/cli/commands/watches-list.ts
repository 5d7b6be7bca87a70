import { DEFAULTS } from '../../model/choices.js';
import { jsonLine, oneLine } from '../../model/printable.js';
import { readWatchList, type WatchRecord } from '../../queries/watches.js';
import type { CommonFlags } from '../arguments.js';
import { print, printEach } from '../output.js';
import { commandLine, fromNow, headedTable, localTime } from '../text/words.js';

export async function run({ storage, json }: CommonFlags): Promise<void> {
  const watches = readWatchList(storage);
  if (json) await printEach(watches, jsonLine);
  else if (watches.length > 0) print(listText(watches));
  else
    print(
      `No watches. Add one as in: ${commandLine(['watches', 'add', 'https://example.com', '--every', '1h'], storage)}`,
    );
}

function listText(watches: readonly WatchRecord[]): string {
  const rows = watches.map((watch) => {
    const { name, seeds, settings, pages, lastChangeAt, nextVisitAt } = watch;
    return [
      name,
      healthWord(watch),
      (pages.ok + pages.file).toLocaleString('en'),
      settings.budget ?? `every ${settings.every ?? DEFAULTS.every}`,
      lastChangeAt ? localTime(lastChangeAt) : 'none',
      nextVisitAt ? fromNow(nextVisitAt) : '',
      oneLine(`${seeds[0]}${seeds.length > 1 ? ` and ${seeds.length - 1} more` : ''}`),
    ];
  });
  const troubles = watches.flatMap(({ name, state, health }) =>
    health
      .filter((site) => state === 'active' && site.state !== 'up')
      .map(({ site, state: fault, reason, since }) =>
        oneLine(`${name}: ${site} has been ${fault} since ${localTime(since)}: ${reason}.`),
      ),
  );
  const table = headedTable([['Watch', 'Health', 'Pages', 'Pace', 'Last change', 'Next visit', 'Seeds'], ...rows]);
  return [...table, ...(troubles.length > 0 ? ['', ...troubles] : [])].join('\n');
}

function healthWord({ state, health, lastVisitAt }: WatchRecord): string {
  if (state === 'paused') return 'paused';
  return health.find((site) => site.state !== 'up')?.state ?? (health.length > 0 || lastVisitAt ? 'up' : 'not visited');
}
