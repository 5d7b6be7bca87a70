import type { Inspection } from '../../engine/inspect.js';
import { counted } from '../../model/counted.js';
import { oneLine, printable } from '../../model/printable.js';
import type { Region } from '../../model/region.js';
import { paint } from '../output.js';

const COLOURS = { content: 'green', navigation: 'cyan', advertising: 'red', furniture: 'yellow' } as const;
const INDENT = ' '.repeat(21);

/** The regions in the page's order, then the content as it would be stored. */
export function inspectionText({ url, title, regions, markdown, links, notice }: Inspection): string {
  return [
    paint('bold', oneLine(url)),
    [title, counted(links.length, 'link')].filter(Boolean).join(' · '),
    ...(notice ? [paint('red', `This looks like a soft error page: ${notice}.`)] : []),
    '',
    ...regions.flatMap(regionLines),
    '',
    paint('bold', 'Content'),
    '',
    printable(markdown),
  ].join('\n');
}

function regionLines({ kind, reason, selector, text, characters }: Region): string[] {
  const verdict = paint(COLOURS[kind], `${kind === 'content' ? 'kept   ' : 'dropped'} ${kind.padEnd(12)}`);
  const excerpt = text ? `"${oneLine(text)}" (${counted(characters, 'character')})` : 'no text';
  return [`${verdict} ${oneLine(reason)}  ${paint('dim', oneLine(selector))}`, INDENT + paint('dim', excerpt)];
}
