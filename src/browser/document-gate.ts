import { SOFT_ERRORS } from '../content/soft-error.js';
import { charsetIn } from '../model/decode.js';
import { directivesForUs } from '../model/directives.js';
import { downloadName, formatOf, mayBeDocument } from '../model/document.js';
import { type Failure, failure, httpFailure, pastLimit } from '../model/failure.js';
import type { Input, Inputs } from '../model/inputs.js';
import { LIMITS, mebibytes } from '../model/limits.js';
import { type Headers, inputOf, isRedirect, validatorsOf } from '../site/fingerprint.js';
import type { Cdp } from './cdp.js';
import { readFileBody } from './file-body.js';
import { type MissingDocument, shellIn } from './missing-document.js';
import type { LoadControl, LoadOutcome } from './renderer.js';

/** The parts of Chromium's `Fetch.requestPaused` event that matter here. */
export interface PausedRequest {
  readonly requestId: string;
  readonly networkId?: string;
  readonly resourceType: string;
  readonly request: {
    readonly url: string;
    readonly urlFragment?: string;
    readonly method: string;
    readonly headers: Readonly<Record<string, string>>;
    readonly postData?: string;
  };
  readonly responseErrorReason?: string;
  readonly responseStatusCode?: number;
  readonly responseHeaders?: readonly { readonly name: string; readonly value: string }[];
}

const WEB_PAGE = /^(text\/html|application\/xhtml\+xml|)$/;
const tooLarge = (): Failure => pastLimit(mebibytes(LIMITS.documentBytes));
const FILE_TOO_LARGE = `it is too large, past the limit of ${mebibytes(LIMITS.hashedFileBytes)}`;

/**
 * Checks the top frame's documents during one load. It sees every redirect before its target is requested, and
 * ends the load early if there is nothing to render: an error, a file, or a redirect that may not be followed.
 */
export class DocumentGate {
  /** The status and the X-Robots-Tag directives of the latest document. */
  status = 200;
  directives: string[] = [];
  /** A new document has been requested, and has not yet replaced the current one. */
  isNavigating = false;
  /** The request id of the latest document. */
  documentId: string | undefined;
  /** A document that came with status 404, and was let through because it may be an app that draws the page. */
  missing: MissingDocument | undefined;
  readonly #redirects: Input[] = [];
  #requests = 0;
  #bytes = { document: 0, page: 0 };

  constructor(
    private readonly cdp: Cdp,
    private readonly control: LoadControl,
    private readonly end: (outcome: LoadOutcome) => void,
  ) {}

  get wasRedirected(): boolean {
    return this.#requests > 1;
  }

  /** Whether a paused request or reply may go on. */
  async allows(paused: PausedRequest): Promise<boolean> {
    this.documentId = paused.networkId;
    // `Network.loadingFailed` follows this event, and names the error more exactly.
    if (paused.responseErrorReason) return true;
    const url = paused.request.url + (paused.request.urlFragment ?? '');
    const status = paused.responseStatusCode;
    const outcome = await (status === undefined ? this.#checkRequest(url) : this.#checkReply(url, status, paused));
    if (outcome) this.end(outcome);
    return !outcome;
  }

  /** Takes decompressed bytes. Returns a failure once the page is past a limit. */
  countBytes(requestId: string, bytes: number): Failure | undefined {
    this.#bytes.page += bytes;
    if (requestId === this.documentId) this.#bytes.document += bytes;
    if (this.#bytes.document > LIMITS.documentBytes) return tooLarge();
    return this.#bytes.page > LIMITS.pageBytes
      ? pastLimit(`${mebibytes(LIMITS.pageBytes)} for all that it loads`)
      : undefined;
  }

  async #checkRequest(url: string): Promise<LoadOutcome | undefined> {
    this.isNavigating = true;
    if (this.#requests++ === 0) return undefined;
    if (this.#requests > LIMITS.redirects + 1)
      return failure(`redirect loop, or more than ${LIMITS.redirects} redirects`, 'never');
    return (await this.control.mayEnter(url))
      ? undefined
      : { kind: 'redirect', url, status: this.status, inputs: this.#inputsWith() };
  }

  async #checkReply(
    url: string,
    status: number,
    { requestId, responseHeaders = [] }: PausedRequest,
  ): Promise<LoadOutcome | undefined> {
    const values = (name: string): string[] =>
      responseHeaders.filter((header) => header.name.toLowerCase() === name).map(({ value }) => value);
    const header = (name: string): string | undefined => values(name)[0];
    this.status = status;
    const headers: Headers = Object.fromEntries(responseHeaders.map(({ name, value }) => [name.toLowerCase(), value]));
    const request = { url: url.split('#', 1)[0] as string, role: 'document' } as const;
    const input = status >= 300 ? inputOf(request, status, headers) : undefined;
    if (input && isRedirect(status) && header('location')) return void this.#redirects.push(input);
    if (header('cf-mitigated') === 'challenge') return { ...failure(SOFT_ERRORS.block, 'never'), status };
    if (status === 404 || status === 410) {
      const gone = { kind: 'gone', url, status, inputs: this.#inputsWith(input) } as const;
      const shell = status === 404 && !this.missing ? await shellIn(this.cdp, requestId, headers) : undefined;
      if (shell === undefined) return gone;
      this.missing = { url, shell };
    } else if (status >= 300 || status === 204 || status === 205)
      return httpFailure(status, header('retry-after'), Date.now());

    this.directives = values('x-robots-tag').flatMap(directivesForUs);
    const mediaType = header('content-type')?.split(';', 1)[0]?.trim().toLowerCase() ?? '';
    if (WEB_PAGE.test(mediaType) && !/^\s*attachment/i.test(header('content-disposition') ?? ''))
      return Number(header('content-length')) > LIMITS.documentBytes ? tooLarge() : undefined;
    const name = downloadName(url, header('content-disposition'));
    const isLarge = Number(header('content-length')) > LIMITS.hashedFileBytes;
    const isWanted = (opening: string): boolean => mayBeDocument(mediaType, name, opening);
    const body =
      isLarge || mediaType === 'text/event-stream' ? undefined : await readFileBody(this.cdp, requestId, isWanted);
    const fingerprint = body?.hash ?? validatorsOf(headers);
    const inputs = this.#inputsWith({ url, role: 'file', status, hash: fingerprint });
    const download = body?.bytes && { bytes: body.bytes, name, charset: charsetIn(header('content-type') ?? '') };
    const whyUnread = !body && formatOf(mediaType, name) ? FILE_TOO_LARGE : undefined;
    return { kind: 'file', url, status, mediaType, fingerprint, inputs, download, whyUnread };
  }

  /** Returns undefined after a redirect by script or meta refresh, since the inputs of the redirecting page are unknown. */
  #inputsWith(last?: Input): Inputs | undefined {
    return this.#requests === this.#redirects.length + 1
      ? { replies: [...this.#redirects, ...(last ? [last] : [])] }
      : undefined;
  }
}
