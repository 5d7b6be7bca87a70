import { pageHash } from '../content/tree.js';
import { LIMITS } from '../model/limits.js';
import type { Snapshot } from '../model/snapshot.js';
import type { Cdp } from './cdp.js';
import type { LoadRequest } from './renderer.js';

/** The app that a full load has left running in a tab. */
export class RunningApp {
  /** The routes that it has taken. */
  depth = 0;
  /** It has taken its last route, by their number or by the memory that they leak. */
  isWornOut = false;
  hasLeaked = false;
  #leastMemory = Infinity;
  #shownHash: string | undefined;
  readonly #canonical: string | undefined;
  readonly #document: string;

  constructor(
    private readonly cdp: Cdp,
    public shown: Snapshot,
    private readonly startedAt: number,
  ) {
    this.#canonical = shown.canonical;
    this.#document = shown.url.split('#', 1)[0] as string;
  }

  /** An app that started before the pages fell due may hold old data. */
  canGoTo({ url, route, freshSince }: LoadRequest): boolean {
    if (!route || this.isWornOut || this.startedAt < freshSince || url === this.shown.url) return false;
    if (url.includes('#')) return url.startsWith(`${this.#document}#`);
    return !this.shown.url.includes('#') && url.startsWith(`${new URL(this.#document).origin}/`);
  }

  /** Takes what a route drew, and gives it without what only the first page's head said. Undefined if nothing was drawn. */
  arrived(snapshot: Snapshot): Snapshot | undefined {
    const before = this.#shownHash ?? pageHash(this.shown.body);
    [this.shown, this.#shownHash] = [snapshot, pageHash(snapshot.body)];
    if (this.#shownHash === before) return undefined;
    return snapshot.canonical === this.#canonical ? { ...snapshot, canonical: undefined } : snapshot;
  }

  async countRoute(): Promise<void> {
    this.depth++;
    let memory = await this.#memory();
    // What the tab's earlier documents have left behind would hide as much of a leak.
    if (this.depth === 1 && memory > LIMITS.leakedBytes) {
      await this.cdp.send('HeapProfiler.collectGarbage');
      memory = await this.#memory();
    }
    this.#leastMemory = Math.min(this.#leastMemory, memory);
    this.hasLeaked = memory - this.#leastMemory > LIMITS.leakedBytes;
    this.isWornOut = this.hasLeaked || this.depth >= LIMITS.routesInARow;
  }

  async #memory(): Promise<number> {
    const { usedSize, embedderHeapUsedSize = 0, backingStorageSize = 0 } = await this.cdp.send('Runtime.getHeapUsage');
    return usedSize + embedderHeapUsedSize + backingStorageSize;
  }
}
