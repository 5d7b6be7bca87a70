import { parse } from 'tldts';
import { clipped } from '../../model/clipped.js';
import { counted } from '../../model/counted.js';
import { type ChangeMessage, healthText, type Message } from '../../model/messages.js';
import { type Detail, detailsOf, pageLink } from '../details.js';
import { type Entry, entriesOf } from '../entries.js';

/** How one service writes a message, and how much it takes. */
export interface Format {
  /** Escapes a line of text. */
  text(text: string): string;
  /** These two take escaped text. */
  bold(text: string): string;
  link(text: string, url: string): string;
  /** Joins the lines of one entry. */
  paragraph(lines: readonly string[]): string;
  /** The most details of one entry. */
  readonly details: number;
  /** In UTF-8 bytes, which are never fewer than the characters, however a service counts those. */
  readonly bytes: number;
}

export interface Composed {
  /** One line, not yet escaped. */
  readonly subject: string;
  readonly body: string;
  readonly entries: number;
  /** The page, if the message is about one entry. */
  readonly url: string | undefined;
}

/** Invisible, but it ends a link, a mention or an emoji's name. */
export const BREAK = '\u200b';
const LONGEST = { headline: 300, subject: 150, url: 1000 };
const BETWEEN = '\n\n';

/** A message for people. To fit, it first drops details, and then counts the entries that it has no room for. */
export function compose(message: Message, format: Format): Composed {
  if (message.type === 'health') {
    const text = clipped(healthText({ ...message, reason: inert(message.reason) }), LONGEST.headline);
    const body = format.paragraph([format.text(text)]);
    return { subject: clipped(text, LONGEST.subject), body, entries: 1, url: undefined };
  }
  const entries = entriesOf(message.type === 'digest' ? message.changes : [message]);
  const only = entries.length === 1 ? entries[0] : undefined;
  const subject = clipped(only ? inert(only.headline) : subjectOf(entries), LONGEST.subject);
  return { subject, body: bodyOf(entries, format), entries: entries.length, url: only && linkable(only.first.url) };
}

function subjectOf(entries: readonly Entry<ChangeMessage>[]): string {
  const [host, ...others] = new Set(entries.map(({ first }) => new URL(first.url).host));
  const rest = others.length > 0 ? ` and ${counted(others.length, 'other site')}` : '';
  return `${counted(entries.length, 'change')} on ${host}${rest}`;
}

function bodyOf(entries: readonly Entry<ChangeMessage>[], format: Format): string {
  const within = (details: number, bytes: number): string[] => {
    const paragraphs: string[] = [];
    let room = bytes + BETWEEN.length;
    for (const entry of entries) {
      const paragraph = paragraphOf(entry, details, format);
      room -= Buffer.byteLength(paragraph) + BETWEEN.length;
      if (room < 0) break;
      paragraphs.push(paragraph);
    }
    return paragraphs;
  };
  for (const details of [format.details, 2, 0]) {
    const paragraphs = within(details, format.bytes);
    if (paragraphs.length === entries.length) return paragraphs.join(BETWEEN);
  }
  const rest = (count: number): string =>
    format.paragraph([format.text(`… and ${count.toLocaleString('en')} more; “freshet changes” lists them all.`)]);
  const shown = within(0, format.bytes - Buffer.byteLength(rest(entries.length)) - BETWEEN.length);
  return [...shown, rest(entries.length - shown.length)].join(BETWEEN);
}

function paragraphOf(entry: Entry<ChangeMessage>, details: number, format: Format): string {
  const text = (words: string): string => format.text(inert(words));
  const line = ({ label, name = '', url, text: rest = '' }: Detail): string => {
    const head = url && name ? format.link(text(name), linkable(url)) : text(name);
    return label + [head, text(rest)].filter(Boolean).join(' · ');
  };
  return format.paragraph([
    format.bold(text(clipped(entry.headline, LONGEST.headline))),
    line({ label: '', ...pageLink(entry.first) }),
    ...detailsOf(entry, details).map(line),
  ]);
}

/** Chat and mail programs make a link of whatever looks like an address, so each of those is broken invisibly. */
function inert(text: string): string {
  const broken = (word: string): string => {
    const labels = word.split('.');
    const isHost = labels.some((label, index) => (index === 0 ? /^www$/i.test(label) : isTopLevel(label)));
    return isHost ? labels.join(`${BREAK}.`) : word;
  };
  return text
    .replace(/\p{Cs}/gu, '')
    .trim()
    .replace(/:(?=\/\/)|\b(?:mailto|tel):/gi, `$&${BREAK}`)
    .replace(/[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+/gu, broken);
}

function isTopLevel(label: string): boolean {
  return parse(`example.${label}`).isIcann === true;
}

/** A URL without the characters that end a link in some markup. One too long for a message gives way to its origin. */
function linkable(url: string): string {
  const { href, origin } = new URL(url);
  const path = href.slice(href.indexOf('/', 'https://'.length));
  const safe = path.replace(/[\s<>|"`\\()]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
  return origin + (safe.length > LONGEST.url ? '/' : safe);
}

/** For a service that shows text as it is. */
export function plainText(details: number, bytes: number): Format {
  return {
    text: (text) => text,
    bold: (text) => text,
    link: (text, url) => (text.replaceAll(BREAK, '') === url ? url : `${text} ${url}`),
    paragraph: (lines) => lines.join('\n'),
    details,
    bytes,
  };
}
