import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Access, NO_SESSION } from '../model/access.js';
import { describeFileError, FreshetError } from '../model/errors.js';
import { fileStamp, replaceFile } from './files.js';

const NO_ACCESS: Access = { sites: {}, session: NO_SESSION };

/** A storage's credentials, in a file that only its owner can read. Another process may sign in while a run reads it. */
export class CredentialsFile {
  readonly #path: string;
  #known: { stamp: string; access: Access } | undefined;

  constructor(folder: string) {
    this.#path = join(folder, 'credentials.json');
  }

  /** Returns the same object until the file has been written again. */
  read(): Access {
    const stamp = fileStamp(this.#path);
    if (this.#known?.stamp !== stamp) this.#known = { stamp, access: stamp === '' ? NO_ACCESS : this.#parse() };
    return this.#known.access;
  }

  write(access: Access): void {
    try {
      replaceFile(this.#path, `${JSON.stringify(access, null, 2)}\n`, 0o600);
    } catch (error) {
      throw new FreshetError('failure', `Cannot write ${this.#path}: ${describeFileError(error)}.`);
    }
  }

  #parse(): Access {
    try {
      const access = { ...NO_ACCESS, ...JSON.parse(readFileSync(this.#path, 'utf8')) } as Access;
      if (!access.sites || !Array.isArray(access.session?.cookies)) throw new SyntaxError();
      return access;
    } catch (error) {
      // A parser's message would quote the secrets.
      const cause =
        error instanceof SyntaxError ? 'it is damaged; delete it, and sign in again' : describeFileError(error);
      throw new FreshetError('failure', `Cannot read ${this.#path}: ${cause}.`);
    }
  }
}
