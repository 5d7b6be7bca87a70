import type { Diff } from '../../model/change.js';
import { clipped } from '../../model/clipped.js';
import { factText } from '../../model/fact-text.js';
import type { Item } from '../../model/item.js';
import { oneLine } from '../../model/printable.js';
import { paint } from '../output.js';

const LONGEST_TEXT = 300;

/** The facts and items that differ, as paragraphs. */
export function itemsText({ items, facts }: Diff): string[] {
  const { added = [], removed = [], changed = [], displaced = [] } = items ?? {};
  const heading = (mark: string, colour: Parameters<typeof paint>[0], { title, url }: Item): string =>
    paint(colour, `${mark} ${oneLine(title)}`) + (url ? paint('dim', `  ${oneLine(url)}`) : '');
  const whole = (mark: string, colour: Parameters<typeof paint>[0], item: Item): string[] => {
    const rest = lineOf(item.text.replace(item.title, ''));
    return [heading(mark, colour, item), ...(rest === '' || item.title.endsWith('…') ? [] : [`  ${rest}`])];
  };
  const paragraph = (name: string, lines: readonly string[]): string[] =>
    lines.length === 0 ? [] : [[paint('cyan', name), ...lines].join('\n')];
  return [
    ...paragraph(
      'Prices and stock',
      facts.map((fact) => `  ${fact.item === null ? '' : `${oneLine(fact.item)}: `}${factText(fact)}`),
    ),
    ...paragraph(
      'New',
      added.flatMap((item) => whole('+', 'green', item)),
    ),
    ...paragraph(
      'Removed',
      removed.flatMap((item) => whole('−', 'red', item)),
    ),
    ...paragraph(
      'Changed',
      changed.flatMap(({ before, after }) => [heading('~', 'yellow', after), ...editLines(before, after)]),
    ),
    ...paragraph(
      'Pushed off the end',
      displaced.map((item) => heading(' ', 'dim', item)),
    ),
  ];
}

/** The lines and cells that only one side has. */
function editLines(before: Item, after: Item): string[] {
  const only = (label: string, one: Item, other: Item): string[] => {
    const others = new Set(other.text.split(/[\n\t]/));
    const own = one.text.split(/[\n\t]/).filter((part) => !others.has(part));
    return own.length === 0 ? [] : [`  ${paint('dim', label)} ${lineOf(own.join('\n'))}`];
  };
  return [...only('was:', before, after), ...only('now:', after, before)];
}

function lineOf(text: string): string {
  const parts = text.split(/[\n\t]/).map((part) => part.replace(/^[\s:,·|–—-]+(?!\d)/, ''));
  return clipped(parts.filter(Boolean).join(' · '), LONGEST_TEXT);
}
