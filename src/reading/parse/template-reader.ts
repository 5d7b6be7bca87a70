import type { Element } from 'domhandler';
import type { Snapshot } from '../../model/snapshot.js';
import { type ParsedDocument, textIn } from './document.js';
import { draw } from './draw.js';
import { type Kind, KindReader } from './kinds.js';
import { withLooks } from './looks.js';
import { type Offer, offerOf } from './script-cues.js';
import type { Look, Template } from './template.js';

/** A document, as one template sees it. */
export interface Sighting {
  readonly kinds: ReadonlyMap<Element, Kind>;
  /** Undefined for a page without scripts. */
  readonly offer: Offer | undefined;
}

/** An attribute that has had so many values is taken to have any, as a heading's id does. */
const VALUES_TO_OPEN = 3;
const MOST_KINDS = 20_000;
const MOST_CUES = 50_000;

/** Holds documents against what a template's checked renders have shown. */
export class TemplateReader {
  readonly #kinds: KindReader;
  readonly #cues: ReadonlySet<string>;
  readonly #names: { readonly symbols: ReadonlySet<string>; readonly soughtWords: ReadonlySet<string> };

  constructor(readonly template: Template) {
    this.#kinds = new KindReader(template);
    this.#cues = new Set(template.cues);
    this.#names = { symbols: new Set(template.symbols), soughtWords: new Set(template.soughtWords) };
  }

  sight(document: ParsedDocument): Sighting {
    const kinds = this.#kinds.kindsOf(document);
    return { kinds, offer: document.isScripted ? offerOf(document, kinds, this.#names) : undefined };
  }

  /** What no checked render vouches for, as the end of the sentence "It …". Undefined if there is nothing. */
  novelty({ kinds, offer }: Sighting): string | undefined {
    const { looks, slots } = this.template;
    for (const [element, { kind }] of kinds) {
      if (looks[kind]) continue;
      const which = `<${element.name}>${textIn(element).trim().slice(0, 30)}`;
      return looks[kind] === null
        ? `has an element that only a browser can draw: ${which}`
        : `has a new kind of element: ${which}`;
    }
    for (const cue of offer?.cues ?? [])
      if (!this.#cues.has(cue)) return `offers its scripts something new: "${cue.slice(0, 60)}"`;
    for (const [slot, values] of offer?.slots ?? []) {
      const known = slots[slot] ?? [];
      const value = known.length < VALUES_TO_OPEN ? values.find((one) => !known.includes(one)) : undefined;
      if (value !== undefined) return `offers its scripts a new attribute value: "${value.slice(0, 60)}"`;
    }
    return undefined;
  }

  /** For a document without novelty. */
  draw(document: ParsedDocument, { kinds }: Sighting): Snapshot {
    return draw(document, (element) => this.template.looks[kinds.get(element)?.kind ?? ''] ?? undefined);
  }

  /** The template with what one more checked render has shown. One that has outgrown its limits learns no more. */
  taught({ kinds, offer }: Sighting, seen: ReadonlyMap<Element, Look>): Template {
    const { template } = this;
    if (Object.keys(template.looks).length > MOST_KINDS || template.cues.length > MOST_CUES) return template;
    const slots = { ...template.slots };
    for (const [slot, values] of offer?.slots ?? [])
      slots[slot] = [...new Set([...(slots[slot] ?? []), ...values])].slice(0, VALUES_TO_OPEN);
    const cues = [...new Set([...template.cues, ...(offer?.cues ?? [])])];
    return { ...template, looks: withLooks(template.looks, kinds, seen), cues, slots };
  }
}
