import { markedText } from '../../model/change.js';
import { counted } from '../../model/counted.js';
import { DAY, formatDuration, SECOND } from '../../model/duration.js';
import type { SkipReason } from '../../model/page.js';
import { jsonLine, oneLine } from '../../model/printable.js';
import { readWhy } from '../../queries/queries.js';
import type { Step, Why } from '../../queries/why.js';
import type { CommonFlags } from '../arguments.js';
import { paint, print } from '../output.js';
import { fromNow, table } from '../text/words.js';

const STEPS_SHOWN = 6;
const VIA_NAMES = {
  render: 'a full load',
  route: "through the app's router",
  parse: 'its HTML was read without a browser',
  revalidate: 'plain requests, with no render',
};
const REMEDIES: Partial<Record<SkipReason, string>> = {
  'out-of-scope': 'a wider --scope takes it in',
  excluded: 'see --include and --exclude',
  'too-deep': 'a higher --max-depth takes it in',
  'off-topic': 'a lower --min-relevance takes it in',
  'far-from-topic': 'a lower --min-relevance takes it in',
};

export async function run(url: string, { storage, json }: CommonFlags): Promise<void> {
  const why = await readWhy(storage, url);
  print(json ? jsonLine(why) : whyText(why));
}

function whyText(why: Why): string {
  const { found, listedIn, relevance, nextVisitAt, changeRate, evidence, group } = why;
  const steps = found.toReversed().map(stepText);
  const hidden = steps.length - STEPS_SHOWN;
  if (hidden > 0) steps.splice(STEPS_SHOWN - 2, hidden + 1, `… ${counted(hidden + 1, 'more step')}`);
  const sections: [string, string[]][] = [
    ['State', [stateText(why)]],
    ['Found', steps.map((step, index) => (index === 0 || step.startsWith('…') ? step : `which was found ${step}`))],
    ['Listed in', listedIn && listedIn !== found.at(-1)?.from ? [listedIn] : []],
    [
      'Links',
      [`${counted(why.linksIn, 'visited page')} ${why.linksIn === 1 ? 'links' : 'link'} here; depth ${why.depth}`],
    ],
    ['Score', scoreLines(why)],
    ['Relevance', relevance === null ? [] : [`${figure(relevance)}, by its own content`]],
    ['Next visit', nextVisitAt ? [`${fromNow(nextVisitAt)}: ${why.nextVisitReason}`] : []],
    ['Estimate', changeRate ? [`a change every ${formatDuration(DAY / changeRate)}, under ${why.policy}`] : []],
    ['Evidence', evidence ? [evidence] : []],
    ['Group', group ? [group] : []],
    ['Last visit', why.via ? [VIA_NAMES[why.via]] : []],
    ['Last ignored', ignoredLines(why)],
    [
      'Shortcuts',
      why.via
        ? [
            shortcutText('route', why.noRoute),
            shortcutText('parse', why.noParse),
            shortcutText('revalidate', why.noRevalidate),
          ]
        : [],
    ],
  ];
  const rows = sections.flatMap(([name, lines]) => lines.map((line, index) => [index === 0 ? name : '', line]));
  return [paint('bold', why.url), ...table(rows, '  ')].join('\n');
}

function ignoredLines({ lastIgnored }: Why): string[] {
  if (!lastIgnored) return [];
  const lines = lastIgnored.differences.map(({ before, after, meaning }) => {
    const words = markedText(
      [
        { kind: 'removed' as const, text: before },
        { kind: 'added' as const, text: after },
      ].filter(({ text }) => text !== ''),
    );
    return `${words}: ${meaning}`;
  });
  return [`${formatDuration(Math.max(Date.now() - Date.parse(lastIgnored.at), SECOND))} ago`, ...lines];
}

function shortcutText(name: string, ban: string | null): string {
  return ban === null ? `${name}: yes` : `${name}: no, because ${oneLine(ban)}`;
}

function stateText({ state, reason, skipReason, order, placeInQueue, found }: Why): string {
  const isOnlyListed = skipReason === 'too-deep' && (found[0]?.how === 'sitemap' || found[0]?.how === 'feed');
  const remedy = isOnlyListed ? 'no links from a seed reach it, so see --sitemaps' : skipReason && REMEDIES[skipReason];
  const notes = [
    reason ? `${state}: ${oneLine(reason)}` : state,
    remedy,
    order !== null && `visit ${order.toLocaleString('en')} of the crawl`,
    placeInQueue !== null && `place ${placeInQueue.toLocaleString('en')} in the queue`,
  ];
  return notes.filter(Boolean).join('; ');
}

function stepText({ how, from, text }: Step): string {
  if (how === 'seed') return 'as a seed';
  if (how === 'link') return `by ${text ? `the link "${oneLine(text)}"` : 'a link'} on ${from}`;
  return how === 'redirect' ? `by a redirect from ${from}` : `in the ${how} ${oneLine(from ?? '')}`;
}

function scoreLines({ strategy, score, scoreMeaning, scoreParts }: Why): string[] {
  if (strategy === 'own') return ["unknown, since the last run had a program's own strategy"];
  if (score === null) return [];
  const parts = scoreParts.map(({ value, reason }) => [figure(value), reason]);
  return [`${figure(score)} under ${strategy}: ${scoreMeaning}`, ...table(parts, '  ')];
}

function figure(value: number): string {
  return value.toLocaleString('en', Number.isInteger(value) ? {} : { maximumSignificantDigits: 3 });
}
