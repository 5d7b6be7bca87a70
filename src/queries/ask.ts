import { explainStorageError } from '../store/storage-error.js';
import { NoCrawlError, Store } from '../store/store.js';

// Each query opens the storage for reading, so all of them work during a crawl.

/** Throws if the storage exists but cannot be read. */
export function hasCrawl(storage: string): boolean {
  try {
    return ask(storage, () => true);
  } catch (error) {
    if (error instanceof NoCrawlError) return false;
    throw error;
  }
}

export function ask<Answer>(storage: string, query: (store: Store) => Answer): Answer {
  const [answer] = stream(storage, (store) => [store.transaction(() => query(store))]);
  return answer as Answer;
}

export function* stream<Item>(storage: string, query: (store: Store) => Iterable<Item>): Generator<Item> {
  const store = Store.openForReading(storage);
  try {
    yield* query(store);
  } catch (error) {
    throw explainStorageError(error, storage);
  } finally {
    store.close();
  }
}
