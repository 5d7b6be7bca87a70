import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { SignInRefusal } from '../model/access.js';
import {
  type Access,
  type AccessInput,
  cookieSiteOf,
  credentialsFor,
  mergeSessions,
  NO_SESSION,
  readHeader,
  type Session,
  type SiteCredentials,
  sitesOf,
} from '../model/access.js';
import { FreshetError } from '../model/errors.js';
import type { SettingsInput } from '../model/settings.js';
import { siteOf } from '../model/url.js';
import { DEFAULT_WATCH } from '../model/watch.js';
import type { Credentials } from '../network/network.js';
import { CredentialsFile } from '../store/credentials-file.js';
import { readSessionFile } from './session-file.js';

/** The secrets that one command was given, with its storage-state file already read. */
export interface GivenAccess extends Omit<AccessInput, 'storageState'> {
  readonly session: Session | null | undefined;
}

/** Takes the secrets out of checked settings, which may then be stored. */
export function splitAccess(settings: SettingsInput): [GivenAccess, SettingsInput] {
  const { header, auth, storageState, proxy, smtp, ...rest } = settings;
  const session = typeof storageState === 'string' ? readSessionFile(storageState) : storageState;
  return [{ header, auth, proxy, smtp, session }, rest];
}

/** A watch's credentials, with those that this command was given. */
export class StoredCredentials implements Credentials {
  #unsaved: Access | undefined;
  #kept: { from: Access; result: Access } | undefined;
  #signedIn: { access: Access; sites: Set<string> } | undefined;

  constructor(
    folder: string,
    private readonly given: GivenAccess,
    private readonly saves: boolean,
    private readonly watch = DEFAULT_WATCH,
    private readonly file = new CredentialsFile(folder),
  ) {
    const { proxy, smtp, session } = given;
    const stored = this.access();
    this.#set({
      ...stored,
      ...(proxy !== undefined && { proxy: proxy ?? undefined }),
      ...(smtp !== undefined && { smtp: smtp ?? undefined }),
      ...(session !== undefined && { session: session ? mergeSessions(stored.session, session) : NO_SESSION }),
    });
  }

  access(): Access {
    return this.#unsaved ?? this.file.read(this.watch);
  }

  /** Gives the headers and the password to the sites of the typed URLs, or else to the one site of the stored seeds. */
  assign(typed: readonly string[], storedSeeds: () => readonly string[] = () => []): void {
    const { header, auth } = this.given;
    if (header === undefined && auth === undefined) return;
    const headers = header ? Object.fromEntries([header].flat().map((line) => readHeader(line) ?? [])) : undefined;
    const update = (before: SiteCredentials | undefined, isSecure: boolean): SiteCredentials => ({
      isSecure,
      headers: header === undefined ? before?.headers : headers,
      auth: auth === undefined ? before?.auth : (auth ?? undefined),
    });
    const sites = new Map(Object.entries(this.access().sites));
    const urls = typed.length > 0 ? typed : storedSeeds();
    const plain = new Set(urls.filter((url) => url.startsWith('http:')).map(siteOf));
    const wanted = new Set(urls.map(siteOf));
    if (typed.length === 0 && wanted.size > 1 && (header || auth)) {
      if ([...sites.values()].some((known) => isSame(known, update(known, known.isSecure)))) return;
      throw new FreshetError(
        'usage',
        'This crawl has several sites; give --header or --auth to "crawl", with a URL of the one that it is for.',
      );
    }
    for (const site of wanted) sites.set(site, update(sites.get(site), !plain.has(site)));
    this.#set({ ...this.access(), sites: Object.fromEntries([...sites].filter(([, one]) => one.headers || one.auth)) });
  }

  /** Takes the URLs that seeds without a scheme have turned out to be. A site that has no https gets its credentials over http. */
  allowPlain(urls: readonly string[]): void {
    const plain = new Set(urls.filter((url) => url.startsWith('http:')).map(siteOf));
    const sites = Object.entries(this.access().sites).map(([site, one]) => [
      site,
      plain.has(site) ? { ...one, isSecure: false } : one,
    ]);
    this.#set({ ...this.access(), sites: Object.fromEntries(sites) });
  }

  /** Keeps the session that a browser ends with, unless someone has signed in since it started: that sign-in is newer. */
  keep(session: Session, from: Access): void {
    const current = this.access();
    if (current !== from && !(this.#kept?.from === from && this.#kept.result === current)) return;
    this.add(session);
    this.#kept = { from, result: this.access() };
  }

  add(session: Session): void {
    this.#set({ ...this.access(), session: mergeSessions(this.access().session, session) });
  }

  /** Keeps what a scripted sign-in has left. */
  signedIn(session: Session, variables: readonly string[]): void {
    const { refusal: _, seal, ...access } = this.access();
    this.#set({
      ...access,
      session: mergeSessions(access.session, session),
      seal: { mark: seal?.mark ?? randomUUID(), variables },
    });
  }

  refused(refusal: SignInRefusal): void {
    this.#set({ ...this.access(), refusal });
  }

  isSignedIn(url: string): boolean {
    const access = this.access();
    if (this.#signedIn?.access !== access) this.#signedIn = { access, sites: sitesOf(access.session) };
    return credentialsFor(access, url) !== undefined || this.#signedIn.sites.has(cookieSiteOf(url));
  }

  #set(access: Access): void {
    if (isSame(access, this.access())) return;
    if (this.saves) this.file.write([[this.watch, access]]);
    else this.#unsaved = access;
  }
}

/** As they would be stored. */
function isSame(one: object, other: object): boolean {
  return isDeepStrictEqual(JSON.parse(JSON.stringify(one)), JSON.parse(JSON.stringify(other)));
}
