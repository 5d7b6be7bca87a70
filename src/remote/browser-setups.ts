import QuickLRU from 'quick-lru';
import type { BrowserOptions } from '../browser/launch.js';
import { type Access, type Session, sessionOn, sitesOf } from '../model/access.js';
import type { Credentials } from '../network/network.js';
import type { BrowserSetup } from './protocol.js';

/** Numbers each state of a run's credentials for its workers, and saves the sessions that they hand back. */
export class BrowserSetups {
  readonly #revisions = new QuickLRU<number, Access>({ maxSize: 8 });
  #revision = 0;

  constructor(
    private readonly options: BrowserOptions,
    private readonly credentials: Credentials,
  ) {}

  current(): BrowserSetup {
    const access = this.credentials.access();
    if (this.#revisions.get(this.#revision) !== access) this.#revisions.set(++this.#revision, access);
    const { emulation, click = false } = this.options;
    return { revision: this.#revision, emulation, click, access };
  }

  /** Saves only the sites that changed. Otherwise one worker's old cookie would overwrite another's renewed one. */
  keepSession(revision: number, session: Session): void {
    const from = this.#revisions.get(revision);
    if (!from) return;
    const renewed = [...sitesOf(session)].filter((site) => stateOn(session, site) !== stateOn(from.session, site));
    const changes = sessionOn(session, (site) => renewed.includes(site));
    if (renewed.length > 0) this.credentials.keep(changes, from);
  }
}

function stateOn(session: Session, wanted: string): string {
  const { cookies, origins } = sessionOn(session, (site) => site === wanted);
  const entries = [
    ...cookies.map(({ domain, path, name, value, expires }) => [domain, path, name, value, Math.floor(expires)]),
    ...origins.flatMap(({ origin, localStorage }) => localStorage.map(({ name, value }) => [origin, name, value])),
    ...origins.flatMap(({ origin, indexedDB = [] }) => indexedDB.map((database) => [origin, database])),
  ];
  return String(entries.map((entry) => JSON.stringify(entry)).sort());
}
