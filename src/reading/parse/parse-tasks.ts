import QuickLRU from 'quick-lru';
import { extract } from '../../content/extract.js';
import type { ReadPage } from '../../content/extraction.js';
import type { Content } from '../../model/block.js';
import type { PageRules } from '../../model/rules.js';
import type { LightSnapshot, Snapshot } from '../../model/snapshot.js';
import { unpack } from '../../store/packing.js';
import { readPage } from '../extract-tasks.js';
import { type ParsedDocument, parseDocument } from './document.js';
import { draw } from './draw.js';
import { looksIn } from './looks.js';
import { blankTemplate, type Template } from './template.js';
import { TemplateReader } from './template-reader.js';
import { type Asset, vocabularyOf } from './vocabulary.js';

export interface Served {
  readonly url: string;
  readonly html: string;
  readonly rules: PageRules;
  /** The likeliest of the host's templates, as JSON, which crosses between threads fastest. */
  readonly template: string | undefined;
  /** The keys of all of them. */
  readonly keys: readonly string[];
}

export interface Render {
  readonly snapshot: LightSnapshot;
  readonly packedSnapshot: Uint8Array;
  readonly content: Content;
}

/** The page belongs to another of the host's templates, and the task must be run again with that. */
export type OtherTemplate = { readonly kind: 'other'; readonly key: string };
/** Each reason ends the sentence "It …". */
type Refusal = { readonly kind: 'new' | 'unparsable'; readonly reason: string };

export type Parsed =
  | Refusal
  | { readonly kind: 'parsed'; readonly key: string; readonly page: ReadPage; readonly residue: string | undefined };

/** A page to which the browser has added something. */
export interface Counterexample {
  readonly key: string;
  readonly url: string;
  readonly html: string;
}

export type Studied =
  | Refusal
  | { readonly kind: 'added'; readonly key: string; readonly reason: string }
  /** The template vouches wrongly: for this page if it `isAddedTo`, and else for a counterexample. */
  | { readonly kind: 'refuted'; readonly key: string; readonly reason: string; readonly isAddedTo?: true }
  | {
      readonly kind: 'taught';
      readonly key: string;
      readonly template: string;
      readonly isScripted: boolean;
      /** What the template could not vouch for before. Without any, this was a check that it has passed. */
      readonly novelty: string | undefined;
      readonly residue: string | undefined;
    };

const TOO_LARGE: Refusal = {
  kind: 'unparsable',
  reason: 'is too large or too deeply nested to be read without a browser',
};
/** Compiling a template takes longer than reading a page with it. */
const READERS = new QuickLRU<string, TemplateReader>({ maxSize: 20 });

/** Reads a document without a browser, if its template vouches for all that is in it. */
export function parsePage(served: Served): Parsed | OtherTemplate {
  const document = parseDocument(served.html, served.url);
  if (!document) return TOO_LARGE;
  if (reloads(document)) return { kind: 'unparsable', reason: 'has a meta refresh' };
  const reader = readerFor(document, served);
  if (!reader) return { kind: 'new', reason: 'has scripts or styles that no checked render has had' };
  if (!(reader instanceof TemplateReader)) return reader;
  const sighting = reader.sight(document);
  const reason = reader.novelty(sighting);
  if (reason) return { kind: 'new', reason };
  const page = readPage(reader.draw(document, sighting), served.rules);
  return { kind: 'parsed', key: document.key, page, residue: sighting.offer?.residue };
}

/** Holds a document against its own render. If the browser added nothing, the page teaches its template. */
export function studyRender(
  served: Served & {
    render: Render;
    assets: readonly Asset[];
    hasNewAssets: boolean;
    counterexamples: readonly Counterexample[];
  },
): Studied | OtherTemplate {
  const { render, rules } = served;
  const document = parseDocument(served.html, served.url);
  if (!document) return TOO_LARGE;
  const { key, isScripted } = document;
  const known = readerFor(document, served);
  if (known && !(known instanceof TemplateReader)) return known;

  const before = known?.sight(document);
  const novelty = known && before ? known.novelty(before) : 'is the first of its template';
  const wrong = known && before && !novelty ? differenceOf(known.draw(document, before), render, rules) : undefined;
  if (wrong) return { kind: 'refuted', key, reason: wrong, isAddedTo: true };
  const seen = looksIn(document.body, unpack<Snapshot>(render.packedSnapshot).body);
  const added =
    novelty &&
    differenceOf(
      draw(document, (element) => seen.get(element)),
      render,
      rules,
    );
  if (added) return { kind: 'added', key, reason: added };

  const base = known?.template ?? blankTemplate(key);
  const vocabulary =
    known && !served.hasNewAssets && !novelty
      ? base
      : vocabularyOf(document, known && !served.hasNewAssets ? [] : served.assets, base);
  if (!vocabulary) return { kind: 'unparsable', reason: 'has a style sheet that only a browser can read' };
  const reader = known && vocabulary === base ? known : new TemplateReader({ ...base, ...vocabulary });
  const sighting = before && reader === known ? before : reader.sight(document);
  const template = JSON.stringify(reader.taught(sighting, seen));
  // A template that cannot tell such a page from the others does not know what its scripts go by.
  const mistaken = served.counterexamples.find(
    (other) => other.key === key && parsePage({ ...other, rules, template, keys: [key] }).kind === 'parsed',
  );
  if (mistaken)
    return { kind: 'refuted', key, reason: `cannot be told from ${mistaken.url}, to which the browser adds something` };
  return { kind: 'taught', key, template, isScripted, novelty, residue: sighting.offer?.residue };
}

function readerFor({ key }: ParsedDocument, { template, keys }: Served): TemplateReader | OtherTemplate | undefined {
  if (template === undefined || !keys.includes(key)) return undefined;
  const reader = READERS.get(template) ?? new TemplateReader(JSON.parse(template) as Template);
  READERS.set(template, reader);
  return reader.template.key === key ? reader : { kind: 'other', key };
}

function reloads({ elements }: ParsedDocument): boolean {
  return elements.some(({ name, attribs }) => name === 'meta' && attribs['http-equiv']?.toLowerCase() === 'refresh');
}

/** What the browser made of a page that its document does not say, as the end of the sentence "It …". */
function differenceOf(drawn: Snapshot, { snapshot, content }: Render, rules: PageRules): string | undefined {
  const written = ({ title, blocks, margins, runs }: Content): string =>
    JSON.stringify([
      title,
      blocks.map(({ markdown, anchor, margin }) => [markdown, anchor, !margin]),
      margins?.map(({ hash }) => hash),
      runs,
    ]);
  const read = extract({ ...drawn, links: [] }, rules);
  if (written(read) !== written(content)) return 'shows other content in a browser than its HTML holds';
  const linked = ({ links }: LightSnapshot): string => [...new Set(links.map(({ url }) => url))].sort().join(' ');
  if (linked(drawn) !== linked(snapshot)) return 'has other links in a browser than in its HTML';
  if (JSON.stringify(read.data) !== JSON.stringify(content.data))
    return 'has other structured data in a browser than in its HTML';
  const said = ({ directives, canonical, listings }: LightSnapshot): string =>
    JSON.stringify([[...new Set(directives)], canonical, listings]);
  return said(drawn) === said(snapshot) ? undefined : 'has other meta tags in a browser than in its HTML';
}
