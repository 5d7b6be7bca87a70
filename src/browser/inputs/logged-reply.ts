import type { Input, InputRequest } from '../../model/inputs.js';
import { tokensOf } from '../../model/text.js';
import { templateOf } from '../../site/endpoints.js';
import { inputOf, isSharedReply } from '../../site/fingerprint.js';
import { fieldsOf } from '../../site/json-fields.js';
import { deadlinesIn } from '../../site/times.js';
import type { StateReport } from '../in-page/track-state.js';

const MAX_SEARCHED_LENGTH = 256 * 1024;

/** One request of a tab, and as much of its reply as has come. */
export class LoggedReply {
  /** Zero while no answer has come. */
  status = 0;
  headers: Record<string, string | undefined> = {};
  text = '';
  isFromCache = false;
  /** The page never read the body. */
  isUnread = false;
  /** Set once the reply has ended. It resolves when `text` is there. */
  reading: Promise<void> | undefined;
  /** The request, without what identifies its page, if it has such a part. */
  readonly template: string | undefined;
  /** The request says that it is made ahead, for a page that may be opened next. */
  readonly isPrefetch: boolean;
  /** All the routes of an app, and all the loads that get it from the cache, share this work. */
  #made: { tokens?: Set<string>; reads?: string; input?: Input } = {};

  constructor(
    readonly request: InputRequest,
    /** The page that the tab was at, or going to, when it made the request. */
    readonly pageUrl: string,
    private readonly isInTop: boolean,
  ) {
    this.template = templateOf(request, pageUrl);
    this.isPrefetch = Object.entries(request.headers ?? {}).some(([name, value]) =>
      (name.endsWith('purpose') ? value : name).includes('prefetch'),
    );
  }

  /** The text, or nothing if it is too long to search. */
  get shortText(): string {
    return this.text.length > MAX_SEARCHED_LENGTH ? '' : this.text;
  }

  get tokens(): ReadonlySet<string> {
    this.#made.tokens ??= new Set(tokensOf(this.shortText));
    return this.#made.tokens;
  }

  /** Takes the body of an earlier reply, which the cache has given again. */
  copy(earlier: LoggedReply): void {
    [this.text, this.reading, this.#made] = [earlier.text, earlier.reading, earlier.#made];
  }

  asInput(state: StateReport): Input {
    const { request, headers, text } = this;
    const { role } = request;
    // Only the top frame reports what it reads.
    const named = role !== 'data' ? [] : this.isInTop ? state.readHeaders : ['*'];
    const readHeaders = role === 'code' ? [] : [...named, ...state.impliedHeaders];
    const reads = readHeaders.join();
    if (!this.#made.input || this.#made.reads !== reads) {
      const deadlines = role === 'code' ? undefined : deadlinesIn(text);
      const input = inputOf({ ...request, readHeaders }, this.status, headers, text);
      this.#made.reads = reads;
      this.#made.input = {
        ...input,
        size: this.isUnread ? undefined : input.size,
        readHeaders: reads ? readHeaders : undefined,
        isShared: isSharedReply(headers) || undefined,
        deadlines,
        fields: role === 'data' ? fieldsOf(text) : undefined,
      };
    }
    return { ...this.#made.input, ...request };
  }
}
