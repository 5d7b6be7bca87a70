import { setTimeout as sleep } from 'node:timers/promises';

/** Most lookups end within this time, and then the next need not be tried on the name server first. */
const USUAL_LOOKUP = 250;

/**
 * Node gives the system's resolver two threads, and a lookup cannot be cancelled, so two names whose servers are silent
 * would hold up all others. Lookups therefore go one at a time, and the second thread is kept for names that are known to answer.
 */
export class LookupQueue {
  #last: Promise<unknown> = Promise.resolve();

  /** `answers` asks a name server without taking a thread, and tells whether it had an answer of any kind. */
  constructor(private readonly answers: (name: string) => Promise<boolean>) {}

  add(name: string, lookUp: (ended: () => void) => void): void {
    let hasStarted = false;
    const start = (): Promise<void> | undefined => {
      if (hasStarted) return undefined;
      hasStarted = true;
      return new Promise(lookUp);
    };
    this.#last = this.#last.then(start);
    void sleep(USUAL_LOOKUP, undefined, { ref: false }).then(
      async () => !hasStarted && (await this.answers(name)) && start(),
    );
  }
}
