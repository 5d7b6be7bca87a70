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
  const { render, route, parse, revalidate } = summary.via;
  const ways = Object.entries({ rendered: render, routed: route, parsed: parse, revalidated: revalidate })
    .filter(([, count]) => count > 0)
    .map(([way, count]) => `${count.toLocaleString('en')} ${way}`);
  const stored = [
    ...(pages.ok > 0 || pages.file === 0 ? [counted(pages.ok, 'page')] : []),
    ...(pages.file > 0 ? [counted(pages.file, 'file')] : []),
  ];
  const lost = [pages.failed > 0 && counted(pages.failed, 'page'), pages.gone > 0 && `${pages.gone} gone`];
  const retried = summary.error > 0 ? `${counted(summary.error, 'visit')}, to be tried again` : 'none';
  const rows = [
    ...(ways.length > 0 ? [['visits', ways.join(', ')]] : []),
    ['stored', `${stored.join(' and ')}, in ${storage}`],
    ['skipped', skipCounts(skipped) || 'none'],
    ['failed', lost.filter(Boolean).join(', ') || retried],
    ...(pages.queued > 0 ? [['queued', counted(pages.queued, 'page')]] : []),
    ...unreachable.slice(0, 10).map(({ host, reason }) => ['gave up', oneLine(`${host}: ${reason}`)]),
  ];
  const heading = paint('bold', `${interrupted ? 'Stopped. ' : ''}${visitsText(summary)}`);
  return [heading, ...table(rows, '  '), '', 'Next:', ...table(nextSteps(summary, storage), '  ')].join('\n');
}

function nextSteps(summary: Summary, storage: string): string[][] {
  const { command, pages, changed, removed, error, visited } = summary;
  const isCrawl = command === 'crawl';
  const wasCutShort = summary.interrupted || summary.unreachable.length > 0;
  const step = (applies: boolean, words: string, purpose: string): string[][] =>
    applies ? [[commandLine(words.split(' '), storage), purpose]] : [];
  return [
    ...step(wasCutShort, command, 'go on from here'),
    ...step(isCrawl && !wasCutShort && pages.queued > 0, 'crawl --max-pages none', 'crawl the rest'),
    ...step(changed + removed > 0, 'changes', 'list what changed'),
    ...step(isCrawl, `export${pages.file > 0 ? ' --files' : ''} --out pages.jsonl`, 'get them as Markdown and text'),
    ...step(isCrawl || (command === 'refresh' && visited === 0), 'refresh --all', 'revisit them and report changes'),
    ...step(pages.failed > 0, 'refresh --failed', 'try the failures again'),
    ...step(command !== 'watch', 'watch', 'keep them fresh'),
    ...step(error > 0 || command === 'watch', 'status', 'see the counts and any problems'),
  ];
}
