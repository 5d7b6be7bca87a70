import { Marked, type MarkedToken, type Token, type Tokens } from 'marked';
import { type ComponentChildren, h, type VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { webHref } from '../location.js';

/** A longer text is shown plain, since reading it as Markdown would freeze the tab. */
const LONGEST = 300_000;

/** As in Pandoc, a formula has no space inside its signs and no digit after them, so two prices make none. */
const FORMULA = /^\$\$[^$\n]+\$\$|^\$(?![\s\d.,]*[\s~*])(?:\\.|[^$\n\\])+(?<![\s~([])\$(?!\d)/;
const reader = new Marked({
  extensions: [
    {
      name: 'formula',
      level: 'inline',
      start: (source) => source.indexOf('$'),
      tokenizer(source) {
        const raw = FORMULA.exec(source)?.[0];
        return raw ? { type: 'codespan', raw, text: raw } : undefined;
      },
    },
  ],
});

/** Stored Markdown as elements. It is never turned into HTML, and its pictures are not loaded. */
export function Markdown({ text }: { text: string }): VNode {
  const nodes = useMemo(() => (text.length > LONGEST ? <pre>{text}</pre> : nodesOf(reader.lexer(text))), [text]);
  return (
    <article class="prose" dir="auto">
      {nodes}
    </article>
  );
}

function nodesOf(tokens: readonly Token[] = []): ComponentChildren {
  return tokens.map((token) => nodeOf(token as MarkedToken));
}

function nodeOf(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case 'heading':
      return h(`h${Math.min(token.depth + 1, 6)}`, null, nodesOf(token.tokens));
    case 'paragraph':
      return <p>{nodesOf(token.tokens)}</p>;
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return h(token.type === 'del' ? 's' : token.type, null, nodesOf(token.tokens));
    case 'list':
      return h(
        token.ordered ? 'ol' : 'ul',
        { start: token.start || undefined },
        ...token.items.map((item) => itemOf(item, token.ordered)),
      );
    case 'table':
      return tableOf(token);
    case 'code':
      return <pre>{token.text}</pre>;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'link':
      return (
        <a href={webHref(token.href)} target="_blank" rel="noreferrer">
          {nodesOf(token.tokens)}
        </a>
      );
    case 'image':
      return <span class="badge">picture{token.text && `: ${token.text}`}</span>;
    case 'hr':
    case 'br':
      return h(token.type, null);
    case 'text':
      return token.tokens ? nodesOf(token.tokens) : withCharacters(token.text);
    case 'escape':
      return token.text;
    case 'space':
      return null;
    default:
      return token.raw === '<br>' ? <br /> : token.raw;
  }
}

/** An item keeps its own number, since a list may count down or skip. */
function itemOf({ raw, task, checked, tokens }: Tokens.ListItem, isNumbered: boolean): VNode {
  return (
    <li value={isNumbered ? Number.parseInt(raw, 10) : undefined}>
      {task && <input type="checkbox" checked={checked} disabled aria-label={checked ? 'ticked' : 'not ticked'} />}
      {task && ' '}
      {nodesOf(tokens)}
    </li>
  );
}

/** A letter that touches a struck word may be stored as a character reference. */
function withCharacters(text: string): string {
  return text.replace(/&#(\d{1,6});/g, (_, code) => String.fromCodePoint(Number(code)));
}

function tableOf({ header, rows }: Tokens.Table): VNode {
  const rowOf = (cells: readonly Tokens.TableCell[], tag: string): ComponentChildren =>
    h('tr', null, ...cells.map((cell) => h(tag, null, nodesOf(cell.tokens))));
  return (
    <div class="scrolls">
      <table>
        {header.some(({ text }) => text) && <thead>{rowOf(header, 'th')}</thead>}
        <tbody>{rows.map((row) => rowOf(row, 'td'))}</tbody>
      </table>
    </div>
  );
}
