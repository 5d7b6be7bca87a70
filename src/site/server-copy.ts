import { Parser } from 'htmlparser2';
import { tokensOf } from '../model/text.js';
import { cutStamps, formOf } from './cuts.js';

/** What a document holds before any script has run. */
export interface Served {
  readonly words: ReadonlySet<string>;
  /** The URLs of its scripts and style sheets. */
  readonly code: readonly string[];
  /** A meta tag tells robots to keep off, or the browser to move on. */
  readonly hasDirective: boolean;
}

const WITHOUT_TEXT = /^(script|style|noscript|template)$/;

export function servedIn(html: string, url: string): Served {
  const [texts, code] = [[] as string[], [] as string[]];
  let [unseen, hasDirective] = [0, false];
  new Parser({
    onopentag(tag, { src, href, rel = '', name = '', content = '', nomodule, 'http-equiv': equiv = '' }): void {
      const target = tag === 'script' && nomodule === undefined ? src : tag === 'link' && rel === 'stylesheet' && href;
      if (target && unseen === 0) code.push(URL.parse(target, url)?.href ?? target);
      if (WITHOUT_TEXT.test(tag)) unseen++;
      const isForRobots = /^(robots|freshet)$/i.test(name) && /noindex|nofollow|none/i.test(content);
      hasDirective ||= tag === 'meta' && unseen === 0 && (isForRobots || /^refresh$/i.test(equiv));
      texts.push(' ');
    },
    onclosetag(tag): void {
      if (WITHOUT_TEXT.test(tag)) unseen--;
      texts.push(' ');
    },
    oncomment: () => texts.push(' '),
    ontext: (text) => unseen === 0 && texts.push(text),
  }).end(html);
  return { words: new Set(tokensOf(texts.join(''))), code, hasDirective };
}

/** Whether two documents differ in nothing but tokens and times, as an app's shell does from one URL to the next. */
export function isSameShell(one: string, other: string): boolean {
  if (one === other) return true;
  const [first, second] = [cutStamps(one), cutStamps(other)];
  if (!first || first.frame !== second?.frame) return false;
  return first.values.every((value, index) => value === second.values[index] || formOf(value) !== 'number');
}
