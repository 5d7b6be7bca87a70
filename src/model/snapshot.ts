import type { SourceFile } from './document.js';

/** Raised whenever a capture sees more of a page than the one before it. */
export const CAPTURE_VERSION = 2;

/** Left, top, width and height in CSS pixels, from the top left of the document. */
export type Box = readonly [x: number, y: number, width: number, height: number];

export type SnapshotNode = SnapshotElement | string;

/** An element as it was rendered: shadow roots, slots and frames are already in place. */
export interface SnapshotElement {
  /** In lower case. */
  readonly tag: string;
  /** Without styles and handlers. `href` and `src` are absolute. */
  readonly attrs?: Readonly<Record<string, string>>;
  readonly children?: readonly SnapshotNode[];
  /** Only for elements that are laid out as blocks. */
  readonly box?: Box;
  /** Flows within a line of text. */
  readonly inline?: true;
  /** A person cannot see it, nor anything inside it. */
  readonly hidden?: true;
  /** Fixed to the viewport. */
  readonly fixed?: true;
  /** The size of its own text in pixels, where that is not the body's. */
  readonly fontSize?: number;
  /** It is styled as a `<pre>`, though it is not one. */
  readonly preformatted?: true;
  /** A tab's panel or an accordion's body, open or closed. The boxes in a closed one say nothing of the layout. */
  readonly panel?: true;
  /** On a closed panel: its children flow in a line now, but would each be a block if it were open. */
  readonly hasColumns?: true;
  /** On a panel: the text of its tab. */
  readonly label?: string;
  /** It opens a panel. A `tab` has given its text to that panel as the `label`. */
  readonly opens?: 'tab' | 'fold';
  /** Its style draws a line through it. */
  readonly struck?: true;
  /** Its style sets it above or below the line. */
  readonly shift?: 'raised' | 'lowered';
  /** These two are the text that CSS generates. */
  readonly before?: string;
  readonly after?: string;
  /** The text that only a screen reader gets: an SVG's title, or the words in a box that is too small to see. */
  readonly name?: string;
  /** It draws this formula, and its children are only the means. */
  readonly formula?: Formula;
  /** A control that cannot be used, or the label of one. */
  readonly disabled?: true;
  /** Whether a checkbox is ticked. If it has a label, the label has this in its stead. */
  readonly checked?: boolean;
  /** A number in code that its style sets apart from the code, as that of a line is. */
  readonly gutter?: true;
  /** How the first capture saw it, where that differs. content/first-capture.ts says what each value means. */
  readonly firstSeen?: 'hidden' | 'clipped' | 'invisible' | 'transparent' | 'shown';
}

export interface Formula {
  readonly tex: string;
  /** It stands on a line of its own. */
  readonly isDisplay: boolean;
}

export interface Link {
  readonly url: string;
  readonly text: string;
}

/** A script or data request that failed or was refused. */
export interface FailedInput {
  /** Its URL without the query. */
  readonly endpoint: string;
  /** The server answered 401 or 403, rather than failing. */
  readonly wasRefused: boolean;
}

/** What a document tells machines about itself, as it is written. */
export interface Declarations {
  /** The root element's `lang`. */
  readonly language?: string | undefined;
  /** The meta tags that describe the page, each by its `name`, `property` or `itemprop` in lower case. */
  readonly meta: readonly (readonly [name: string, content: string])[];
  readonly jsonLd: readonly string[];
}

/** A rendered page, as plain data. It is stored, so fields may be added but never renamed. */
export interface Snapshot {
  /** The `CAPTURE_VERSION` that took it. The first capture wrote none. */
  readonly capture?: number;
  /** Where the page ended up, after any redirects. */
  readonly url: string;
  readonly status: number;
  readonly title: string;
  /** What the robots meta tags and headers say, in lower case. */
  readonly directives: readonly string[];
  readonly body: SnapshotElement;
  /** The body as the page first drew it, if panels then had to be opened by clicks. It is never content. */
  readonly unopenedBody?: SnapshotElement;
  /** From the whole page, hidden parts included, in document order. Those that scrolling or a click revealed come last. */
  readonly links: readonly Link[];
  /** What `rel=canonical` names. */
  readonly canonical?: string | undefined;
  /** The first capture has none. */
  readonly declarations?: Declarations | undefined;
  /** It has a meta refresh, as a waiting room does. */
  readonly reloads?: true | undefined;
  /** The feeds and sitemaps that the page's head names. */
  readonly listings?: readonly { readonly url: string; readonly kind: 'feed' | 'sitemap' }[];
  /** The URL of its first script from its own origin that names a build, as `app.3f9c1a7e.js` does. */
  readonly bundle?: string | undefined;
  /** The `stepsKey` of the steps that ran before it was taken. */
  readonly steps?: string | undefined;
  readonly failedInputs: readonly FailedInput[];
  /** Set for a document, whose body is its text and has no boxes. */
  readonly file?: SourceFile | undefined;
}

/** A snapshot without its trees and declarations, which are most of its size. */
export type LightSnapshot = Omit<Snapshot, 'body' | 'unopenedBody' | 'declarations'>;

export function withoutBody({ body: _, unopenedBody: __, declarations: ___, ...light }: Snapshot): LightSnapshot {
  return light;
}
