import type { HostId } from '../model/page.js';
import type { Visit } from '../visit/visit.js';

/** Lets one visit of a host learn at a time, so that the others can use what it has learned. */
export class HostQueue {
  readonly #latest = new Map<HostId, Promise<unknown>>();

  /** If `goesOn` says so of the work's result, the next visit waits until this one has ended. */
  run<Result>(
    visit: Visit,
    work: () => Promise<Result>,
    goesOn: (result: Result) => boolean = () => false,
  ): Promise<Result> {
    const { hostId } = visit.page;
    const result = visit.waitFor(this.#latest.get(hostId) ?? Promise.resolve()).then(work);
    const done: Promise<unknown> = result
      .then((given) => (goesOn(given) ? visit.ended : undefined))
      .catch(() => {})
      .then(() => this.#latest.get(hostId) === done && this.#latest.delete(hostId));
    this.#latest.set(hostId, done);
    return result;
  }
}
