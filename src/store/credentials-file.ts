import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Access, NO_SESSION, sitesOf } from '../model/access.js';
import { describeFileError, FreshetError } from '../model/errors.js';
import { DEFAULT_WATCH } from '../model/watch.js';
import { fileStamp, replaceFile } from './files.js';
import { sealed, unsealed } from './sealed-session.js';
import { whileEditing } from './writer-lock.js';

export const NO_ACCESS: Access = { sites: {}, session: NO_SESSION };

/**
 * Each watch's credentials, in a file that only its owner can read. Another process may sign in while a run reads it.
 * Those of `default` stand at the top level, as in the first release.
 */
export class CredentialsFile {
  readonly #path: string;
  #stamp: string | undefined;
  #byWatch = new Map<string, Access>();

  constructor(private readonly folder: string) {
    this.#path = join(folder, 'credentials.json');
  }

  /** Returns the same object until that watch's credentials have changed. It is `NO_ACCESS` if there are none. */
  read(watch = DEFAULT_WATCH): Access {
    const stamp = fileStamp(this.#path);
    if (stamp !== this.#stamp) {
      const kept = ([name, access]: [string, Access]): [string, Access] => {
        const known = this.#byWatch.get(name) ?? NO_ACCESS;
        return [name, isDeepStrictEqual(known, access) ? known : access];
      };
      this.#byWatch = new Map(stamp === '' ? [] : this.#parse().map(kept));
      this.#stamp = stamp;
    }
    return this.#byWatch.get(watch) ?? NO_ACCESS;
  }

  /** Replaces the credentials of some watches, and keeps the others'. */
  write(changes: Iterable<readonly [watch: string, access: Access]>): void {
    whileEditing(this.folder, () => {
      this.read();
      const all = new Map([...this.#byWatch, ...changes].map(([name, access]) => [name, sealed(access)]));
      const named = [...all].filter(([name, access]) => name !== DEFAULT_WATCH && !isEmpty(access));
      const file = {
        ...(all.get(DEFAULT_WATCH) ?? NO_ACCESS),
        ...(named.length > 0 && { watches: Object.fromEntries(named) }),
      };
      try {
        replaceFile(this.#path, `${JSON.stringify(file, null, 2)}\n`, 0o600);
      } catch (error) {
        throw new FreshetError('failure', `Cannot write ${this.#path}: ${describeFileError(error)}.`);
      }
    });
  }

  #parse(): [watch: string, access: Access][] {
    try {
      const { watches = {}, ...top } = JSON.parse(readFileSync(this.#path, 'utf8'));
      return Object.entries<object>({ ...watches, [DEFAULT_WATCH]: top }).map(([name, stored]) => {
        const access = { ...NO_ACCESS, ...stored };
        if (!access.sites || !Array.isArray(access.session?.cookies)) throw new SyntaxError();
        return [name, unsealed(access)];
      });
    } catch (error) {
      // A parser's message would quote the secrets.
      const isDamaged = error instanceof SyntaxError || error instanceof TypeError;
      const cause = isDamaged ? 'it is damaged; delete it, and sign in again' : describeFileError(error);
      throw new FreshetError('failure', `Cannot read ${this.#path}: ${cause}.`);
    }
  }
}

function isEmpty({ sites, session, proxy, smtp, refusal }: Access): boolean {
  if (refusal) return false;
  return Object.keys(sites).length === 0 && sitesOf(session).size === 0 && proxy === undefined && smtp === undefined;
}
