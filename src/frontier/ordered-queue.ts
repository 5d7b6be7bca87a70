import {
  type AddRequestsBatchedOptions,
  type AddRequestsBatchedResult,
  type Dictionary,
  type IRequestManager,
  Request,
  type RequestOptions,
  type RequestProvider,
  type RequestQueueOperationInfo,
  type RequestQueueOperationOptions,
  type RequestsLike,
  type Source,
} from '@crawlee/basic';
import { FreshetError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import type { HostId, PageId } from '../model/page.js';
import type { KnownPage } from './frontier.js';
import { operationInfo, RequestAdapter } from './request-adapter.js';

/** A request queue for any Crawlee crawler, kept in memory and ordered by a strategy. */
export class OrderedQueue extends RequestAdapter implements IRequestManager {
  /** Page ids count from 1. */
  readonly #requests: Request[] = [];
  readonly #idsByKey = new Map<string, PageId>();
  readonly #hostIds = new Map<string, HostId>();
  /** The links that the pages under way have enqueued. The strategy hears of them together, when the page is handled. */
  readonly #linksOf = new Map<PageId, Set<PageId>>();
  readonly #texts = new Map<PageId, string>();
  /** What is added before the first request goes out is a seed. */
  #hasStarted = false;
  /** These two lines go round the strategy, so their pages stay leased from the frontier. The latest in front goes first. */
  readonly #front: PageId[] = [];
  /** A reclaimed request waits for as many fetches as there were requests before it. */
  readonly #back: { readonly page: PageId; readonly turn: number }[] = [];
  readonly #inProgress = new Set<PageId>();
  #fetches = 0;

  /** Options for `enqueueLinks`, which otherwise does not say what page the links are on. */
  linksFrom(request: Request, text?: string): { requestQueue: RequestProvider } {
    const page = Number(request.id);
    if (text) this.#texts.set(page, text.slice(0, LIMITS.topicCharacters));
    const view: Pick<IRequestManager, 'addRequest' | 'addRequestsBatched' | 'fetchNextRequest'> = {
      addRequest: async (source, options) => this.#add(source, page, options?.forefront),
      addRequestsBatched: (sources, options) => this.#addAll(sources, options, page),
      fetchNextRequest: () => this.fetchNextRequest(),
    };
    return { requestQueue: view as RequestProvider };
  }

  urlOf(page: PageId): string {
    return this.#requestOf(page).url;
  }

  /** Empty once the strategy has been told of the page's visit. */
  textOf(page: PageId): string {
    return this.#texts.get(page) ?? '';
  }

  async addRequest(source: Source, options: RequestQueueOperationOptions = {}): Promise<RequestQueueOperationInfo> {
    return this.#add(source, undefined, options.forefront);
  }

  addRequestsBatched(sources: RequestsLike, options?: AddRequestsBatchedOptions): Promise<AddRequestsBatchedResult> {
    return this.#addAll(sources, options, undefined);
  }

  override async fetchNextRequest<Data extends Dictionary = Dictionary>(): Promise<Request<Data> | null> {
    const isBacksTurn = (this.#back[0]?.turn ?? Infinity) <= this.#fetches;
    const page = this.#front.pop() ?? (isBacksTurn ? undefined : this.frontier.lease()) ?? this.#back.shift()?.page;
    if (page === undefined) return null;
    if (this.#requestOf(page).handledAt) return this.fetchNextRequest();
    this.#fetches++;
    this.#inProgress.add(page);
    return this.requestFor(page) as Request<Data>;
  }

  override async reclaimRequest(
    request: Request,
    { forefront = false }: RequestQueueOperationOptions = {},
  ): Promise<RequestQueueOperationInfo> {
    const page = Number(request.id);
    if (this.#inProgress.delete(page)) {
      this.#requests[page - 1] = request;
      if (forefront) this.#front.push(page);
      else this.#back.push({ page, turn: this.#fetches + this.frontier.size - this.#inProgress.size - 1 });
    }
    return operationInfo(request, true, forefront);
  }

  override async isEmpty(): Promise<boolean> {
    return this.#front.length + this.#back.length === 0 && super.isEmpty();
  }

  override markRequestHandled(request: Request): Promise<RequestQueueOperationInfo> {
    const page = Number(request.id);
    request.handledAt ??= new Date().toISOString();
    this.#requests[page - 1] = request;
    this.#inProgress.delete(page);
    const links = [...(this.#linksOf.get(page) ?? [])].map((link) => this.#known(link));
    this.#linksOf.delete(page);
    this.frontier.visited(this.#known(page), links);
    this.#texts.delete(page);
    return super.markRequestHandled(request);
  }

  protected requestFor(page: PageId): Request {
    this.#hasStarted = true;
    return this.#requestOf(page);
  }

  async #addAll(
    sources: RequestsLike,
    options: AddRequestsBatchedOptions | undefined,
    from: PageId | undefined,
  ): Promise<AddRequestsBatchedResult> {
    const addedRequests: RequestQueueOperationInfo[] = [];
    const requestsOverLimit: Source[] = [];
    let room = options?.maxNewRequests ?? Infinity;
    for await (const given of sources) {
      const request = toRequest(typeof given === 'string' ? { url: given } : given);
      if (!this.#idsByKey.has(request.uniqueKey) && room-- <= 0) requestsOverLimit.push(request);
      else addedRequests.push(this.#add(request, from, options?.forefront));
    }
    return { addedRequests, requestsOverLimit, waitForAllRequestsToBeAdded: Promise.resolve([]) };
  }

  #add(source: Source, from: PageId | undefined, forefront = false): RequestQueueOperationInfo {
    const request = toRequest(source);
    const known = this.#idsByKey.get(request.uniqueKey);
    const page = known ?? this.#requests.push(request);
    if (known === undefined) {
      request.id = String(page);
      this.#idsByKey.set(request.uniqueKey, page);
    }
    // Crawlee marks a page as handled before it calls the handler for failed requests.
    const isLink = from !== undefined && !this.#requestOf(from).handledAt;
    if (isLink) this.#linksOf.set(from, (this.#linksOf.get(from) ?? new Set<PageId>()).add(page));
    const goesFirst = forefront && known === undefined && !request.handledAt;
    if (!isLink && !this.#hasStarted) this.frontier.seed(this.#known(page));
    else if (!isLink || goesFirst) this.frontier.queue(this.#known(page));
    if (goesFirst) {
      this.frontier.rush(this.#known(page));
      this.#front.push(this.frontier.lease() as PageId);
    }
    return operationInfo(this.#requestOf(page), known !== undefined, forefront);
  }

  #requestOf(page: PageId): Request {
    return this.#requests[page - 1] as Request;
  }

  #known(id: PageId): KnownPage {
    const { url, handledAt } = this.#requestOf(id);
    const host = URL.canParse(url) ? new URL(url).host : '';
    const hostId = this.#hostIds.get(host) ?? this.#hostIds.size + 1;
    this.#hostIds.set(host, hostId);
    return { id, hostId, state: handledAt ? 'ok' : 'queued' };
  }
}

function toRequest(source: Source): Request {
  if (source instanceof Request) return source;
  if (!source.url)
    throw new FreshetError('usage', 'Each request for this queue needs a url; requestsFromUrl is not supported.');
  return new Request(source as RequestOptions);
}
