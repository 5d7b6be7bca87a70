import { tokensOf } from '../model/text.js';

/** An app's shell is a small file, and says little more than its name and "Loading". */
export const LONGEST_SHELL: number = 1024 * 1024;
const MOST_WORDS = 50;
const OPENING = /<!--|<(script|style|noscript|template|svg|title|nav|header|footer)(?=[\s>])/gi;

/** Whether a document has scripts and next to no text, so that only running it tells what it shows. */
export function isAppShell(html: string): boolean {
  if (html.length > LONGEST_SHELL || !/<script[\s>]/i.test(html)) return false;
  return wordsOfShell(html).length <= MOST_WORDS;
}

/** The words that a document shows before its scripts run. */
export function wordsOfShell(html: string): string[] {
  return tokensOf(withoutFrame(html).replace(/<[^<>]*>/g, ' '));
}

/** Drops code, comments and the site's header, menu and footer, in one pass. */
function withoutFrame(html: string): string {
  let [kept, position] = ['', 0];
  for (const { 1: tag, index } of html.matchAll(OPENING)) {
    if (index < position) continue;
    const closing = new RegExp(tag ? `</${tag}\\s*>` : '-->', 'gi');
    closing.lastIndex = index;
    kept += `${html.slice(position, index)} `;
    position = closing.test(html) ? closing.lastIndex : html.length;
  }
  return kept + html.slice(position);
}
