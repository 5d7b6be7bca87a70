// These are stored, so fields may be added but never renamed.

/** What a reply held, in a form that another can be compared with. */
export interface Fingerprint {
  /** Zero if no answer came. */
  readonly status: number;
  /** A hash of the body and the robots header, or of a redirect's target. Empty for an error that was not read. */
  readonly hash: string;
  /** For JSON, a hash of the value at each path. */
  readonly paths?: Readonly<Record<string, string>> | undefined;
  readonly etag?: string | undefined;
  /** The ETag is a digest of the body, so it must change when the body does. */
  readonly isDigest?: boolean | undefined;
}

/** One GET that a page was made from. A document's redirects are each an input of their own. */
export interface Input extends Fingerprint {
  readonly url: string;
  readonly role: 'document' | 'file' | 'code' | 'data';
  /** The earliest future dates in the reply, as written. A page may change once one has passed. */
  readonly deadlines?: readonly string[] | undefined;
  /** The request headers that the page's script set. */
  readonly headers?: Readonly<Record<string, string>> | undefined;
}

/** Everything that one load of a page depended on. */
export interface Inputs {
  readonly replies: readonly Input[];
  /** What else the page may depend on, as the end of the sentence "It …". */
  readonly unexplained?: string | undefined;
  /** The places in its scripts that read the clock. */
  readonly clockReads?: readonly string[] | undefined;
  readonly hasRouter?: boolean | undefined;
  /** The app's router rendered it, so its own URL was never requested. */
  readonly lacksOwnDocument?: boolean | undefined;
}
