import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** What another process may ask of a storage's run. */
export type Order = { readonly kind: 'pause' | 'resume' } | { readonly kind: 'seed' | 'visit'; readonly url: string };

/** Orders wait as small files, since only the run itself may write to the database. */
export class Orders {
  readonly #folder: string;

  constructor(storage: string) {
    this.#folder = join(storage, 'orders');
  }

  /** Returns its name. */
  post(order: Order): string {
    const name = `${Date.now()}-${randomUUID()}.json`;
    mkdirSync(this.#folder, { recursive: true });
    writeFileSync(join(this.#folder, `${name}.draft`), JSON.stringify(order));
    renameSync(join(this.#folder, `${name}.draft`), join(this.#folder, name));
    return name;
  }

  isWaiting(name: string): boolean {
    return existsSync(join(this.#folder, name));
  }

  withdraw(name: string): void {
    rmSync(join(this.#folder, name), { force: true });
  }

  /** Oldest first. Each waits until it is withdrawn. */
  *waiting(): Generator<[name: string, order: Order]> {
    if (!existsSync(this.#folder)) return;
    for (const name of readdirSync(this.#folder).sort()) {
      const order = name.endsWith('.json') && this.#read(name);
      if (order) yield [name, order];
    }
  }

  #read(name: string): Order | undefined {
    try {
      return JSON.parse(readFileSync(join(this.#folder, name), 'utf8')) as Order;
    } catch {
      // It has just been withdrawn.
      return undefined;
    }
  }
}
