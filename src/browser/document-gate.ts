import { SOFT_ERRORS } from '../content/soft-error.js';
import { type Failure, failure, httpFailure, networkFailure, pastLimit } from '../model/failure.js';
import type { Input, Inputs } from '../model/inputs.js';
import { LIMITS, mebibytes } from '../model/limits.js';
import { ROBOT_NAME } from '../model/product.js';
import { bareFingerprint, isRedirect, validatorsOf } from '../site/fingerprint.js';
import type { Cdp } from './cdp.js';
import { hashOfBody } from './file-hash.js';
import type { Ending, LoadControl } from './renderer.js';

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
const TOO_LARGE = pastLimit(mebibytes(LIMITS.documentBytes));

/**
 * Stands before the top frame's documents during one visit. It sees every redirect before its target is requested,
 * and ends the visit early where there is nothing to render: an error, a file, or a target that may not be entered.
 */
export class DocumentGate {
  /** Resolves if the visit ends here. */
  readonly ended: Promise<Ending>;
  /** Of the latest document. */
  status = 200;
  directives: string[] = [];
  readonly redirects: Input[] = [];
  #end!: (ending: Ending) => void;
  /** A document has been asked for, and has not yet taken the last one's place. */
  isNavigating = false;
  /** The network's name for the latest document's request. */
  documentId: string | undefined;
  #requests = 0;
  #bytes = { document: 0, page: 0 };

  constructor(
    private readonly cdp: Cdp,
    private readonly control: LoadControl,
  ) {
    this.ended = new Promise((resolve) => {
      this.#end = resolve;
    });
  }

  get wasRedirected(): boolean {
    return this.#requests > 1;
  }

  /** Whether a paused request or reply may go on. */
  async admits(paused: PausedRequest): Promise<boolean> {
    this.documentId = paused.networkId;
    // The network's own error says more than this event does, and follows it.
    if (paused.responseErrorReason) return true;
    const url = paused.request.url + (paused.request.urlFragment ?? '');
    const status = paused.responseStatusCode;
    const ending = await (status === undefined ? this.#checkRequest(url) : this.#checkReply(url, status, paused));
    if (ending) this.#end(ending);
    return !ending;
  }

  failed(errorText: string): void {
    this.#end(networkFailure(errorText));
  }

  /** Takes unpacked bytes. Returns a failure once the page is past a limit. */
  received(requestId: string, bytes: number): Failure | undefined {
    this.#bytes.page += bytes;
    if (requestId === this.documentId) this.#bytes.document += bytes;
    if (this.#bytes.document > LIMITS.documentBytes) return TOO_LARGE;
    return this.#bytes.page > LIMITS.pageBytes
      ? pastLimit(`${mebibytes(LIMITS.pageBytes)} for all that it loads`)
      : undefined;
  }

  async #checkRequest(url: string): Promise<Ending | undefined> {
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
  ): Promise<Ending | undefined> {
    const values = (name: string): string[] =>
      responseHeaders.filter((header) => header.name.toLowerCase() === name).map(({ value }) => value);
    const header = (name: string): string | undefined => values(name)[0];
    this.status = status;
    const bare = bareFingerprint(status, header);
    const input = bare && ({ url: url.split('#', 1)[0] as string, role: 'document', ...bare } as const);
    if (input && isRedirect(status) && header('location')) return void this.redirects.push(input);
    if (header('cf-mitigated') === 'challenge') return { ...failure(SOFT_ERRORS.block, 'never'), status };
    if (status === 404 || status === 410) return { kind: 'gone', url, status, inputs: this.#inputsWith(input) };
    if (status >= 300 || status === 204 || status === 205)
      return httpFailure(status, header('retry-after'), Date.now());

    this.directives = values('x-robots-tag').flatMap(directivesForUs);
    const mediaType = header('content-type')?.split(';', 1)[0]?.trim().toLowerCase() ?? '';
    if (WEB_PAGE.test(mediaType) && !/^\s*attachment/i.test(header('content-disposition') ?? ''))
      return Number(header('content-length')) > LIMITS.documentBytes ? TOO_LARGE : undefined;
    const isLarge = Number(header('content-length')) > LIMITS.hashedFileBytes;
    const hash = isLarge || mediaType === 'text/event-stream' ? undefined : await hashOfBody(this.cdp, requestId);
    const fingerprint = hash ?? validatorsOf(header);
    const inputs = this.#inputsWith({ url, role: 'file', status, hash: fingerprint });
    return { kind: 'file', url, status, mediaType, fingerprint, inputs };
  }

  /** Undefined if a page led here by a script or a meta refresh, since its own inputs are not at hand. */
  #inputsWith(last?: Input): Inputs | undefined {
    return this.#requests === this.redirects.length + 1
      ? { replies: [...this.redirects, ...(last ? [last] : [])] }
      : undefined;
  }
}

/** An X-Robots-Tag may begin with the name of the one robot that it addresses. */
function directivesForUs(value: string): string[] {
  const [, robot, rest = ''] = /^(?:\s*(?!max-|unavailable_after)([\w-]+)\s*:)?(.*)$/s.exec(value.toLowerCase()) ?? [];
  return robot === undefined || robot === ROBOT_NAME ? rest.trim().split(/\s*,\s*/) : [];
}
