import { type Container, parse, type Rule } from 'postcss';
import { isRunnable, type ParsedDocument, textIn } from './document.js';
import type { Vocabulary } from './template.js';

/** The body of a reply that a template's pages all load. */
export interface Asset {
  readonly kind: 'style' | 'script' | 'data';
  readonly text: string;
}

/** Any other property only paints or spaces what is there. */
const TELLING_PROPERTY =
  /^(--.*|all|display|visibility|content(-visibility)?|opacity|position|float|overflow.*|(max-)?height|clip.*|font(-size|-family|-variant.*)?|white-space.*|vertical-align|text-decoration.*|user-select|transform)$/;
const BEYOND_PATH = /[#[+~]|:(nth-|first-[co]|last-|only-|has\(|empty|checked|disabled|lang)/;
/** Scripts set a theme or a flag on the root, which the document does not have yet. */
const ROOT_STATE = /^(html|:root|\[data-theme)[^\s>+~]*\s+(?![>+~])/;
const PSEUDO_ELEMENT = /::[\w-]+|:(before|after)\b/g;
export const STRING_LITERAL = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`/g;
/** A short string between like quotes. Unlike a match of whole literals, it does not lose its way at a regular expression. */
const SHORT_STRING = /(["'`])(?=([^"'`\s]{1,100})\1)/g;
const READS_ADDRESS = /\blocation\.(pathname|href|search)|\bdocument\.(URL|baseURI|documentURI)\b/g;
const NEAR = 200;
const READS_TEXT = /\.(textContent|innerText|innerHTML)\s*[^=\s]|\.(textContent|innerText)\s*==/;
/** A longer script is a framework's bundle, in which nearly any number or word occurs. */
const LONGEST_OWN_SCRIPT = 10_000;

export const namesIn = (text: string): string[] => text.match(/[\p{L}\p{N}_-]+/gu) ?? [];

/** Reads a document's own styles, and the assets that its render loaded. Undefined if a style sheet cannot be read. */
export function vocabularyOf(
  { elements }: ParsedDocument,
  assets: readonly Asset[],
  known: Vocabulary,
): Vocabulary | undefined {
  const [selectors, classes] = [new Set(known.selectors), new Set(known.classes)];
  const [symbols, soughtWords] = [new Set(known.symbols), new Set(known.soughtWords)];
  const addAll = (set: Set<string>, names: Iterable<string>): void => {
    for (const name of names) set.add(name);
  };
  const inline = elements.flatMap((element): Asset[] => {
    if (element.name === 'style') return [{ kind: 'style', text: textIn(element) }];
    // Any other inline script is the page's own data, which names the page as a matter of course.
    const text = isRunnable(element) ? textIn(element) : '';
    const bare = text.replace(STRING_LITERAL, '');
    const isCode =
      text.length <= LONGEST_OWN_SCRIPT && bare.length > text.length / 2 && /\b(document|location)\./.test(bare);
    return isCode ? [{ kind: 'script', text }] : [];
  });

  for (const { kind, text } of [...inline, ...assets]) {
    if (kind === 'style') {
      const rules = rulesIn(text);
      if (!rules) return undefined;
      for (const { selector, isTelling } of rules) {
        addAll(
          classes,
          [...selector.matchAll(/\.((?:[\w-]|\\.)+)/g)].map(([, name = '']) => name.replaceAll('\\', '')),
        );
        const bare = selector.replace(/\\./g, '');
        if (isTelling && BEYOND_PATH.test(bare))
          selectors.add(selector.replace(ROOT_STATE, '').replace(PSEUDO_ELEMENT, ''));
      }
      continue;
    }
    addAll(symbols, kind === 'data' ? [...stringsIn(text), ...namesIn(text)] : symbolsIn(text));
    if (kind === 'script' && text.length <= LONGEST_OWN_SCRIPT && READS_TEXT.test(text))
      addAll(soughtWords, namesIn(literalsIn(text).toLowerCase()).filter(isWord));
  }
  return { selectors: [...selectors], classes: [...classes], symbols: [...symbols], soughtWords: [...soughtWords] };
}

const isWord = (name: string): boolean => /\D/.test(name);
const literalsIn = (code: string): string => code.match(STRING_LITERAL)?.join(' ') ?? '';
const stringsIn = (code: string): string[] => [...code.matchAll(SHORT_STRING)].map(([, , string = '']) => string);

/** A bare number can name a page or an element only in a site's own script: as a whole string, or beside a read of the address. */
function symbolsIn(code: string): string[] {
  const strings = stringsIn(code);
  const words = strings.flatMap((string) => (/^[#.[]/.test(string) ? namesIn(string) : string));
  if (code.length > LONGEST_OWN_SCRIPT) return words.filter(isWord);
  const nearAddress = [...code.matchAll(READS_ADDRESS)].map(({ index }) =>
    code.slice(Math.max(0, index - NEAR), index + NEAR),
  );
  return [...[...words, ...namesIn(literalsIn(code))].filter(isWord), ...strings, ...namesIn(nearAddress.join(' '))];
}

function rulesIn(css: string): { selector: string; isTelling: boolean }[] | undefined {
  const rules: { selector: string; isTelling: boolean }[] = [];
  const fullSelectors = (rule: Rule): string[] => {
    let outer: Container | undefined = rule.parent as Container | undefined;
    while (outer && outer.type !== 'rule') outer = outer.parent as Container | undefined;
    if (!outer) return rule.selectors;
    const parents = `:is(${fullSelectors(outer as Rule)})`;
    return rule.selectors.map((own) => (own.includes('&') ? own.replaceAll('&', parents) : `${parents} ${own}`));
  };
  try {
    parse(css).walkRules((rule) => {
      let isTelling = false;
      rule.walkDecls(TELLING_PROPERTY, () => {
        isTelling = true;
      });
      for (const selector of fullSelectors(rule)) rules.push({ selector, isTelling });
    });
    return rules;
  } catch {
    return undefined;
  }
}
