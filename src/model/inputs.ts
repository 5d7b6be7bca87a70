// These are stored, so fields may be added but never renamed.

/** Raised whenever a load records more than before. Inputs of an earlier recording vouch for nothing. */
export const RECORDING = 2;

/** A text with some of its values taken out. */
export interface Cut {
  /** A hash of what is left. */
  readonly frame: string;
  /** In the order of the text. Once they are stored, each is sealed: site/masks.ts says how. */
  readonly values: readonly string[];
}

/** What a reply held, in a form that another can be compared with. */
export interface Fingerprint {
  /** Zero if no answer came. */
  readonly status: number;
  /** A hash of the body and of the headers that count. */
  readonly hash: string;
  /** The length of the body. Undefined if the page did not read it. */
  readonly size?: number | undefined;
  /** Without its ids, times and numbers. */
  readonly stamps?: Cut | undefined;
  /** A short reply, without any of its values. */
  readonly leaves?: Cut | undefined;
  readonly etag?: string | undefined;
  /** The ETag is a digest of the body, so it must change when the body does. */
  readonly isDigest?: boolean | undefined;
}

/** A request, with all that it takes to make it again. */
export interface InputRequest {
  readonly url: string;
  /** `document` is the page's own, or a redirect on the way to it. */
  readonly role: 'document' | 'frame' | 'file' | 'code' | 'data';
  /** Left out for a GET. */
  readonly method?: 'HEAD' | 'POST' | undefined;
  /** Only for a POST. */
  readonly body?: string | undefined;
  /** `Referer`, `Origin`, and the headers that the page's script set, by their names in lower case. */
  readonly headers?: Readonly<Record<string, string>> | undefined;
}

/** One request that a page was made from, and its reply. Each redirect is an input of its own. */
export interface Input extends InputRequest, Fingerprint {
  /** The reply's headers that the page may have read. `*` stands for all. */
  readonly readHeaders?: readonly string[] | undefined;
  /** The server lets caches give this reply to any page. */
  readonly isShared?: boolean | undefined;
  /** The page shows all that the reply says. Once stored, it also means that none of that is content. */
  readonly isAside?: boolean | undefined;
  /** The earliest future dates in the reply, as written. A page may change once one has passed. */
  readonly deadlines?: readonly string[] | undefined;
  /** The paths in a JSON reply, outside its lists. They are not stored. */
  readonly fields?: readonly string[] | undefined;
}

/** Everything that one load of a page depended on. */
export interface Inputs {
  /** In the order of their requests. */
  readonly replies: readonly Input[];
  /** What else the page may depend on, as the end of the sentence "It …". */
  readonly unexplained?: string | undefined;
  /** The places in its scripts that read the clock. */
  readonly clockReads?: readonly string[] | undefined;
  /** What its scripts assigned to `document.cookie`. */
  readonly cookieWrites?: readonly string[] | undefined;
  /** Some reply set a cookie, so the order of the requests matters. */
  readonly setsCookies?: boolean | undefined;
  /** Names a scripted page's template, and the data that its document offers those scripts. */
  readonly residue?: string | undefined;
  readonly hasRouter?: boolean | undefined;
  /** The app's router rendered it, so its own URL was never requested. */
  readonly lacksOwnDocument?: boolean | undefined;
}
