import { join } from 'node:path';
import { VERSION } from '../model/product.js';
import { readCache, writeCache } from '../store/cache-file.js';
import type { CrawlPosition } from '../store/progress.js';
import type { Tables } from '../store/store.js';

interface Saved {
  readonly key: string;
  readonly position: CrawlPosition;
  readonly state: object;
}

/**
 * A strategy's state, saved in the storage so that a restart replays only the visits since.
 * It gives only the order: the database alone says which pages are queued, so the file may be lost or stale.
 */
export class Checkpoint {
  readonly #path: string;
  /** Differs if the code has added or renamed a field of the state. */
  readonly #layout: string;

  /** `state` must not have learned anything yet. */
  constructor(
    private readonly store: Tables<'folder' | 'progress'>,
    private readonly state: object,
  ) {
    this.#path = join(store.folder, 'order.cache');
    this.#layout = JSON.stringify(state, (_, value) =>
      ArrayBuffer.isView(value) ? value.constructor.name : (value ?? null),
    );
  }

  /** `inputs` is all else that a replay would depend on, such as the settings. */
  save(inputs: unknown): void {
    const position = this.store.progress.position();
    writeCache(this.#path, { key: this.#keyOf(inputs, position), position, state: this.state } satisfies Saved);
  }

  /** Loads the state if it was saved for this crawl and these inputs. Returns how far the crawl had come by then. */
  load(inputs: unknown): CrawlPosition | undefined {
    const saved = readCache(this.#path) as Saved | undefined;
    if (!saved?.position || saved.key !== this.#keyOf(inputs, saved.position)) return undefined;
    copyInto(this.state, saved.state);
    return saved.position;
  }

  #keyOf(inputs: unknown, position: CrawlPosition): string {
    return JSON.stringify([VERSION, this.#layout, inputs, this.store.progress.fingerprintAt(position)]);
  }
}

/** Writes saved fields into live objects, which keep their methods and whatever refers to them. */
function copyInto(target: object, saved: object): void {
  for (const [name, value] of Object.entries(saved)) {
    const own: unknown = Reflect.get(target, name);
    const hasFields = Array.isArray(value) || value?.constructor === Object;
    if (own && hasFields) copyInto(own, value);
    else Reflect.set(target, name, value);
  }
}
