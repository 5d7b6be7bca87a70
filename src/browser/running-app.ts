import { pageHash } from '../content/tree.js';
import { LIMITS } from '../model/limits.js';
import type { Snapshot } from '../model/snapshot.js';
import type { Cdp } from './cdp.js';
import type { LoadRequest } from './renderer.js';

/** The app that a full load has left running in a tab. */
export class RunningApp {
  /** How many routes it has taken. */
  depth = 0;
  hasLeaked = false;
  #leastMemory = Infinity;
  #isLevel = false;
  #shownHash: string | undefined;
  readonly #canonical: string | undefined;
  readonly #document: string;

  constructor(
    private readonly cdp: Cdp,
    public shown: Snapshot,
    private readonly freshSince: number,
  ) {
    this.#canonical = shown.canonical;
    this.#document = shown.url.split('#', 1)[0] as string;
  }

  get needsRestart(): boolean {
    return this.hasLeaked || this.depth >= LIMITS.routesInARow;
  }

  /** An app that started under an earlier `freshSince` may hold old data, and is not used. */
  canGoTo({ url, route, freshSince }: LoadRequest): boolean {
    if (!route || this.needsRestart || this.freshSince < freshSince || url === this.shown.url) return false;
    if (url.includes('#')) return url.startsWith(`${this.#document}#`);
    return !this.shown.url.includes('#') && url.startsWith(`${new URL(this.#document).origin}/`);
  }

  /** Returns a route's snapshot without a canonical link left from the first page, or undefined if the page did not change. */
  arrived(snapshot: Snapshot): Snapshot | undefined {
    const before = this.#shownHash ?? pageHash(this.shown.body);
    [this.shown, this.#shownHash] = [snapshot, pageHash(snapshot.body)];
    if (this.#shownHash === before) return undefined;
    return snapshot.canonical === this.#canonical ? { ...snapshot, canonical: undefined } : snapshot;
  }

  async countRoute(): Promise<void> {
    this.depth++;
    // Each look costs an exchange with the browser, so an app whose memory has stayed level gets fewer.
    if (this.#isLevel && this.depth % 4 !== 0) return;
    let memory = await this.#memory();
    // Garbage from the tab's earlier documents would raise the baseline, and so hide a leak.
    if (this.depth === 1 && memory > LIMITS.leakedBytes) {
      await this.cdp.send('HeapProfiler.collectGarbage');
      memory = await this.#memory();
    }
    this.#leastMemory = Math.min(this.#leastMemory, memory);
    this.#isLevel = this.depth >= 4 && memory - this.#leastMemory < LIMITS.leakedBytes / 4;
    this.hasLeaked = memory - this.#leastMemory > LIMITS.leakedBytes;
  }

  async #memory(): Promise<number> {
    const { usedSize, embedderHeapUsedSize = 0, backingStorageSize = 0 } = await this.cdp.send('Runtime.getHeapUsage');
    return usedSize + embedderHeapUsedSize + backingStorageSize;
  }
}
