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

/** A rendered page, as plain data. It is stored, so fields may be added but never renamed. */
export interface Snapshot {
  /** Where the page ended up, after any redirects. */
  readonly url: string;
  readonly status: number;
  readonly title: string;
  /** What the robots meta tags and headers say, in lower case. */
  readonly directives: readonly string[];
  readonly body: SnapshotElement;
  /** From the whole page, hidden parts included, in document order. Those that scrolling or a click revealed come last. */
  readonly links: readonly Link[];
  /** What `rel=canonical` names. */
  readonly canonical?: string | undefined;
  /** The feeds and sitemaps that the page's head names. */
  readonly listings?: readonly { readonly url: string; readonly kind: 'feed' | 'sitemap' }[];
  /** The URL of its first script from its own origin that names a build, as `app.3f9c1a7e.js` does. */
  readonly bundle?: string | undefined;
  readonly failedInputs: readonly FailedInput[];
}
