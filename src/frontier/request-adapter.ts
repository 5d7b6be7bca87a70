import type { Dictionary, Request, RequestQueueOperationInfo } from '@crawlee/basic';
import type { PageId } from '../model/page.js';
import type { Frontier } from './frontier.js';

/** The side of Crawlee's request queue that a crawler takes from, served by a frontier. A request's id is its page's. */
export abstract class RequestAdapter {
  /** When a page that Crawlee is about to give back may go again. Without an entry, it may go at once. */
  readonly retryTimes = new Map<PageId, number>();
  #handled = 0;

  constructor(protected readonly frontier: Frontier) {}

  /** Called once for each lease. */
  protected abstract requestFor(page: PageId): Request;

  async fetchNextRequest<Data extends Dictionary = Dictionary>(): Promise<Request<Data> | null> {
    const page = this.frontier.lease();
    return page === undefined ? null : (this.requestFor(page) as Request<Data>);
  }

  async markRequestHandled(request: Request): Promise<RequestQueueOperationInfo> {
    const wasAlreadyHandled = !this.frontier.holds(Number(request.id));
    request.handledAt ??= new Date().toISOString();
    this.frontier.finish(Number(request.id));
    if (!wasAlreadyHandled) this.#handled++;
    return { ...operationInfo(request, true), wasAlreadyHandled };
  }

  async reclaimRequest(request: Request): Promise<RequestQueueOperationInfo> {
    const page = Number(request.id);
    this.frontier.retry(page, this.retryTimes.get(page) ?? 0);
    this.retryTimes.delete(page);
    return operationInfo(request, true);
  }

  async isEmpty(): Promise<boolean> {
    return this.frontier.readyAt() > this.frontier.clock.now();
  }

  async isFinished(): Promise<boolean> {
    return this.frontier.isFinished();
  }

  async handledCount(): Promise<number> {
    return this.#handled;
  }

  getPendingCount(): number {
    return this.frontier.size;
  }

  getTotalCount(): number {
    return this.#handled + this.frontier.size;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Request> {
    for (let request = await this.fetchNextRequest(); request; request = await this.fetchNextRequest()) yield request;
  }
}

export function operationInfo(
  request: Request,
  wasAlreadyPresent: boolean,
  forefront = false,
): RequestQueueOperationInfo {
  const { id, uniqueKey, handledAt } = request;
  return { requestId: String(id), uniqueKey, wasAlreadyPresent, wasAlreadyHandled: !!handledAt, forefront };
}
