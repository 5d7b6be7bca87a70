import type { BrowserOptions } from '../browser/launch.js';
import { type Access, type Session, sessionOn, sitesOf } from '../model/access.js';
import { keepRecent } from '../model/recent.js';
import type { Credentials } from '../network/network.js';
import type { Brief } from './protocol.js';

const BRIEFS_REMEMBERED = 8;

/** Numbers the states of a run's credentials for its workers, and takes back what their browsers make of the session. */
export class Briefs {
  readonly #given = new Map<number, Access>();
  #briefing = 0;

  constructor(
    private readonly options: BrowserOptions,
    private readonly credentials: Credentials,
  ) {}

  current(): Brief {
    const access = this.credentials.access();
    if (this.#given.get(this.#briefing) !== access)
      keepRecent(this.#given, ++this.#briefing, access, BRIEFS_REMEMBERED);
    const { emulation, click = false } = this.options;
    return { briefing: this.#briefing, emulation, click, access };
  }

  /** A worker that still holds what it was given must not undo what a site has renewed with another. */
  keep(briefing: number, session: Session): void {
    const from = this.#given.get(briefing);
    if (!from) return;
    const renewed = new Set(
      [...sitesOf(session)].filter((site) => stateOn(session, site) !== stateOn(from.session, site)),
    );
    if (renewed.size > 0)
      this.credentials.keep(
        sessionOn(session, (site) => renewed.has(site)),
        from,
      );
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
