// These are stored, so add but never rename.

/** What a reply held, in a form that another can be compared with. */
export interface Fingerprint {
  /** Zero if no answer came. */
  readonly status: number;
  /** Of its body and its robots header, or of a redirect's target. Empty for an error that was not read. */
  readonly hash: string;
  /** For JSON, a hash of what stands at each path. */
  readonly paths?: Readonly<Record<string, string>> | undefined;
  readonly etag?: string | undefined;
  /** The ETag is a digest of the body, and so cannot stay when that changes. */
  readonly isDigest?: boolean | undefined;
}

/** One GET that a page was made from. A document's redirects are each an input of their own. */
export interface Input extends Fingerprint {
  readonly url: string;
  readonly role: 'document' | 'file' | 'code' | 'data';
  /** The first few times to come that it names, as written there. */
  readonly deadlines?: readonly string[] | undefined;
  /** Those that the page's script set. */
  readonly headers?: Readonly<Record<string, string>> | undefined;
}

/** All that one load of a page drew on. */
export interface Inputs {
  readonly replies: readonly Input[];
  /** What else the page may have drawn on, as the end of the sentence "It …". */
  readonly unexplained?: string | undefined;
  /** The places in its scripts that read the clock. */
  readonly clockReads?: readonly string[] | undefined;
  readonly hasRouter?: boolean | undefined;
  /** A route drew it, so its own URL was never asked for. */
  readonly lacksOwnDocument?: boolean | undefined;
}
