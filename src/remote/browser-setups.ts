import QuickLRU from 'quick-lru';
import type { BrowserOptions } from '../browser/launch.js';
import type { Identity } from '../browser/renderer.js';
import { type Access, type Session, sessionOn, sitesOf } from '../model/access.js';
import { LIMITS } from '../model/limits.js';
import type { Credentials } from '../network/network.js';
import type { BrowserSetup } from './protocol.js';

interface Known extends Pick<Identity, 'emulation' | 'click'> {
  readonly credentials: Credentials;
  revision: number;
}

/** Numbers each state of each identity's credentials for the workers, and saves the sessions that they hand back. */
export class BrowserSetups {
  readonly #revisions = new QuickLRU<number, [Credentials, Access]>({ maxSize: LIMITS.watches });
  readonly #identities = new Map<string, Known>();
  #lastRevision = 0;

  constructor({ emulation, click = false }: BrowserOptions, credentials: Credentials) {
    this.#identities.set('', { emulation, click, credentials, revision: 0 });
  }

  get hasSession(): boolean {
    return [...this.#identities.values()].some(({ credentials }) => sitesOf(credentials.access().session).size > 0);
  }

  add({ key, emulation, click, network: { credentials } }: Identity): void {
    if (!this.#identities.has(key)) this.#identities.set(key, { emulation, click, credentials, revision: 0 });
  }

  current(key = ''): BrowserSetup {
    const known = this.#identities.get(key);
    if (!known) throw new Error('a worker has asked for an identity that this run does not have');
    const { emulation, click, credentials } = known;
    const access = credentials.access();
    if (this.#revisions.get(known.revision)?.[1] !== access) {
      known.revision = ++this.#lastRevision;
      this.#revisions.set(known.revision, [credentials, access]);
    }
    return { revision: known.revision, emulation, click, access };
  }

  /** Saves only the sites that changed. Otherwise one worker's old cookie would overwrite another's renewed one. */
  keepSession(revision: number, session: Session): void {
    const [credentials, from] = this.#revisions.get(revision) ?? [];
    if (!credentials || !from) return;
    const renewed = [...sitesOf(session)].filter((site) => stateOn(session, site) !== stateOn(from.session, site));
    const changes = sessionOn(session, (site) => renewed.includes(site));
    if (renewed.length > 0) credentials.keep(changes, from);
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
