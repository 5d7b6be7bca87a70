import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext } from 'playwright';
import { awaitKey, drawOverlay, type Overlay, removeOverlay } from './in-page/overlay.js';
import type { Tab } from './tab.js';

/** A page that failed may hang. */
const PATIENCE = 3000;

const atBest = (work: Promise<unknown> | undefined): Promise<unknown> =>
  Promise.race([work?.catch(() => {}), sleep(PATIENCE, undefined, { ref: false })]);

/** Keeps the tab of the latest load as it is until the next, for a person to look at. It needs one visit at a time. */
export class Spotlight {
  #held: { readonly tab: Tab; release(): void } | undefined;
  readonly #traced = new WeakSet<BrowserContext>();
  #recording: BrowserContext | undefined;

  constructor(private readonly traces: boolean) {}

  /** Before a load takes its tab. */
  async clear(): Promise<void> {
    const [held, recording] = [this.#held, this.#recording];
    [this.#held, this.#recording] = [undefined, undefined];
    await recording?.tracing.stopChunk().catch(() => {});
    if (held && !held.tab.isSpent) await atBest(held.tab.page.evaluate(removeOverlay));
    held?.release();
  }

  /** Before the load itself. */
  async hold(tab: Tab, url: string, release: () => void): Promise<void> {
    this.#held = { tab, release };
    if (!this.traces) return;
    const context = tab.page.context();
    if (this.#traced.has(context)) await context.tracing.startChunk({ title: url });
    else await context.tracing.start({ title: url, screenshots: true, snapshots: true });
    this.#traced.add(context);
    this.#recording = context;
  }

  async draw(overlay: Overlay): Promise<void> {
    const page = this.#held?.tab.page;
    // Exploring by clicks leaves the page, and then its regions are not there to see.
    await atBest(page?.evaluate(drawOverlay, page.url().startsWith('http') ? overlay : { ...overlay, regions: [] }));
  }

  /** Resolves at a key in the browser's window, or when that is closed. */
  async awaitKey(): Promise<void> {
    const tab = this.#held?.tab;
    // A person may do anything to the app meanwhile.
    if (tab) tab.app = undefined;
    const pressed = await tab?.page.evaluate(awaitKey).then(
      () => true,
      () => tab.page.isClosed(),
    );
    if (!pressed) await new Promise(() => {});
  }

  /** Writes the latest load's trace to `${stem}.zip`, and its screenshot to `${stem}.png` unless the page hangs. False if there was no load. */
  async saveTrace(stem: string): Promise<boolean> {
    const recording = this.#recording;
    if (!recording) return false;
    this.#recording = undefined;
    await atBest(this.#held?.tab.page.screenshot({ path: `${stem}.png`, timeout: PATIENCE }));
    return recording.tracing.stopChunk({ path: `${stem}.zip` }).then(
      () => true,
      () => false,
    );
  }
}
