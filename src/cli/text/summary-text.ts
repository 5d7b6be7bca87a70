import { counted } from '../../model/counted.js';
import { formatDuration } from '../../model/duration.js';
import type { Summary } from '../../model/events.js';
import { oneLine } from '../../model/printable.js';
import { paint } from '../output.js';
import { commandLine, fromNow, skipCounts, table } from './words.js';

/** What a run did, in one sentence. */
export function visitsText(summary: Summary): string {
  const { command, visited, seconds, nextVisitAt, interrupted } = summary;
  if (visited === 0) {
    if (interrupted) return 'No page was visited.';
    if (command === 'crawl') return 'Nothing is left to crawl.';
    return `No page is due${nextVisitAt ? `; the next is due ${fromNow(nextVisitAt)}` : ''}.`;
  }
  const names = {
    new: 'new',
    changed: 'changed',
    removed: 'removed',
    same: command === 'crawl' ? 'redirected or left out' : 'same',
    error: 'failed',
  };
  const outcomes = (Object.keys(names) as (keyof typeof names)[])
    .filter((outcome) => summary[outcome] > 0 || (outcome === 'changed' && command !== 'crawl'))
    .map((outcome) => `${summary[outcome].toLocaleString('en')} ${names[outcome]}`);
  const rate = command === 'watch' ? '' : ` (${(visited / seconds).toFixed(1)} a second)`;
  return `${counted(visited, command === 'watch' ? 'visit' : 'page')}${command === 'watch' ? '' : ' visited'} in ${formatDuration(1000 * seconds)}${rate}: ${outcomes.join(', ')}.`;
}

/** What a run did, what the storage now holds, and what to type next. */
export function summaryText(summary: Summary, storage: string): string {
  const { pages, skipped, unreachable, interrupted } = summary;
  const { render, route, revalidate } = summary.via;
  const ways = Object.entries({ rendered: render, routed: route, revalidated: revalidate })
    .filter(([, count]) => count > 0)
    .map(([way, count]) => `${count.toLocaleString('en')} ${way}`);
  const rows = [
    ...(ways.length > 0 ? [['visits', ways.join(', ')]] : []),
    [
      'stored',
      `${counted(pages.ok, 'page')}${pages.file > 0 ? `, and ${counted(pages.file, 'file')} noted` : ''}, in ${storage}`,
    ],
    ['skipped', skipCounts(skipped) || 'none'],
    [
      'failed',
      [pages.failed > 0 && counted(pages.failed, 'page'), pages.gone > 0 && `${pages.gone} gone`]
        .filter(Boolean)
        .join(', ') || (summary.error > 0 ? `${counted(summary.error, 'visit')}, to be tried again` : 'none'),
    ],
    ...(pages.queued > 0 ? [['queued', counted(pages.queued, 'page')]] : []),
    ...unreachable.slice(0, 10).map(({ host, reason }) => ['gave up', oneLine(`${host}: ${reason}`)]),
  ];
  const next = nextSteps(summary).map(([words, purpose]) => [commandLine(words, storage), purpose]);
  const heading = paint('bold', `${interrupted ? 'Stopped. ' : ''}${visitsText(summary)}`);
  return [heading, ...table(rows, '  '), '', 'Next:', ...table(next, '  ')].join('\n');
}

function nextSteps({
  command,
  interrupted,
  pages,
  changed,
  removed,
  error,
  visited,
  unreachable,
}: Summary): [string[], string][] {
  const steps: [boolean, string[], string][] = [
    [interrupted || unreachable.length > 0, [command], 'go on from here'],
    [
      command === 'crawl' && !interrupted && unreachable.length === 0 && pages.queued > 0,
      ['crawl', '--max-pages', 'none'],
      'crawl the rest',
    ],
    [changed + removed > 0, ['changes'], 'list what changed'],
    [command === 'crawl', ['export', '--out', 'pages.jsonl'], 'get the pages as Markdown and text'],
    [
      command === 'crawl' || (command === 'refresh' && visited === 0),
      ['refresh', '--all'],
      'revisit them and report changes',
    ],
    [pages.failed > 0, ['refresh', '--failed'], 'try the failures again'],
    [command !== 'watch', ['watch'], 'keep them fresh'],
    [error > 0 || command === 'watch', ['status'], 'see the counts and any problems'],
  ];
  return steps.filter(([applies]) => applies).map(([, words, purpose]) => [words, purpose]);
}
