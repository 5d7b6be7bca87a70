import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from './files.js';

/** What another process may ask of a storage's run. */
export type Instruction =
  | { readonly kind: 'pause' | 'resume' }
  | { readonly kind: 'seed' | 'visit'; readonly url: string }
  /** Revisits all of a watch's pages now. */
  | { readonly kind: 'check'; readonly watch: string }
  | { readonly kind: 'remove'; readonly watch: string; readonly deletes: boolean };

/** Instructions wait as small files, since only the run itself may write to the database. */
export class Instructions {
  readonly #folder: string;

  constructor(storage: string) {
    this.#folder = join(storage, 'instructions');
  }

  /** Returns its name. */
  post(instruction: Instruction): string {
    const name = `${Date.now()}-${randomUUID()}.json`;
    mkdirSync(this.#folder, { recursive: true });
    replaceFile(join(this.#folder, name), JSON.stringify(instruction));
    return name;
  }

  isWaiting(name: string): boolean {
    return existsSync(join(this.#folder, name));
  }

  withdraw(name: string): void {
    rmSync(join(this.#folder, name), { force: true });
  }

  /** Oldest first. Each waits until it is withdrawn. */
  *waiting(): Generator<[name: string, instruction: Instruction]> {
    if (!existsSync(this.#folder)) return;
    for (const name of readdirSync(this.#folder).sort()) {
      const instruction = name.endsWith('.json') && this.#read(name);
      if (instruction) yield [name, instruction];
    }
  }

  #read(name: string): Instruction | undefined {
    try {
      return JSON.parse(readFileSync(join(this.#folder, name), 'utf8')) as Instruction;
    } catch {
      // It has just been withdrawn.
      return undefined;
    }
  }
}
