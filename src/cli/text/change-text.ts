import type { Diff, Hunk } from '../../model/change.js';
import { counted } from '../../model/counted.js';
import type { ChangeKind } from '../../model/page.js';
import { oneLine } from '../../model/printable.js';
import { tokensOf } from '../../model/text.js';
import type { Entry } from '../../queries/changes.js';
import { paint } from '../output.js';
import { hunkText } from './diff-text.js';

interface ShownChange {
  readonly kind: ChangeKind;
  readonly url: string;
  readonly reason?: string;
  readonly headline?: string;
  readonly diff?: Diff | null;
}

const COLOURS = { added: 'green', restored: 'green', changed: 'yellow', removed: 'red' } as const;
const HUNKS_SHOWN = 3;
const PAGES_SHOWN = 2;
const INDENT = ' '.repeat(9);

export function sizeText({ wordsAdded, wordsRemoved, size, share }: Diff): string {
  const what = wordsAdded + wordsRemoved > 0 ? `+${wordsAdded} −${wordsRemoved} words` : counted(size, 'small edit');
  return size === 0 ? 'no difference' : `${what}, ${share < 0.01 ? 'under 1' : Math.round(100 * share)}%`;
}

/** An edit on many pages names a few of them, and a page that moved takes one entry. */
export function entryText(
  { kind, headline, first, changes }: Entry<ShownChange & { readonly title: string | null }>,
  time: string,
): string {
  if (kind !== 'moved' && changes.length === 1) return changeText(first, time);
  const heading = `${paint('yellow', kind.padEnd(8))} ${first.url}${paint('dim', `  (${time})`)}`;
  const others = kind === 'moved' ? [] : changes.slice(1);
  const lines = [
    headline,
    ...others.slice(0, PAGES_SHOWN).map(({ url }) => paint('dim', `also ${url}`)),
    ...(others.length > PAGES_SHOWN ? [paint('dim', `and ${counted(others.length - PAGES_SHOWN, 'more page')}`)] : []),
  ];
  return [heading, ...lines.map((line) => INDENT + line)].join('\n');
}

/** One change in a line, with a preview of its first edits below. */
export function changeText({ kind, url, reason, headline, diff }: ShownChange, time = ''): string {
  const note = [time, diff ? sizeText(diff) : oneLine(reason ?? '')].filter(Boolean).join(', ');
  const hunks = diff ? untoldHunks(diff) : [];
  const previews = hunks.slice(0, HUNKS_SHOWN).map((hunk) => {
    const brief = { ...hunk, spans: hunk.spans.slice(0, 9), targets: hunk.targets.slice(0, 3) };
    const section = hunk.section ? paint('cyan', `${oneLine(hunk.section).slice(0, 40)}: `) : '';
    return section + hunkText(brief, { context: 40, edit: 100 }).replace(/\s*\n\s*/g, ' ');
  });
  if (hunks.length > HUNKS_SHOWN)
    previews.push(paint('dim', `and ${counted(hunks.length - HUNKS_SHOWN, 'more place')}`));
  const heading = `${paint(COLOURS[kind], kind.padEnd(8))} ${url}${note && paint('dim', `  (${note})`)}`;
  const told = headline && (!diff || diff.items || diff.facts.length > 0) ? [headline] : [];
  return [heading, ...[...told, ...previews].map((line) => INDENT + line)].join('\n');
}

/** Leaves out the passages that only add or remove items. The headline names those, while their words run together. */
function untoldHunks({ hunks, items }: Diff): readonly Hunk[] {
  if (!items) return hunks;
  const { added, removed, displaced = [] } = items;
  const words = new Set([...added, ...removed, ...displaced].flatMap(({ text }) => tokensOf(text)));
  return hunks.filter(
    ({ spans }) =>
      spans.some(({ kind, text }) => kind !== 'kept' && !tokensOf(text).every((word) => words.has(word))) ||
      words.size === 0,
  );
}
