import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolder } from './files.js';

/** An empty file which says that `serve` was watching, so that it goes on after a restart or a crash. */
export class ResumeMark {
  readonly #path: string;

  constructor(private readonly folder: string) {
    this.#path = join(folder, 'serve.watching');
  }

  get isSet(): boolean {
    return existsSync(this.#path);
  }

  set(): void {
    makeFolder(this.folder);
    writeFileSync(this.#path, '');
  }

  clear(): void {
    rmSync(this.#path, { force: true });
  }
}
