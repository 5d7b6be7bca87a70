import type { BrowserContext } from 'playwright';
import { within } from '../model/deadline.js';
import { awaitKey, drawOverlay, type Overlay, removeOverlay } from './in-page/overlay.js';
import type { Tab } from './tab.js';

const TIMEOUT = 3000;

/** A page that failed to load may hang or be closed, which must not stop the run. */
const bestEffort = (work: Promise<unknown> | undefined): unknown => work && within(TIMEOUT, work).catch(() => {});

/** Keeps the tab of the latest load as it is until the next, for a person to look at. Loads must not overlap. */
export class Spotlight {
  #held: { readonly tab: Tab; release(): void } | undefined;
  readonly #traced = new WeakSet<BrowserContext>();
  #recording: BrowserContext | undefined;

  constructor(private readonly traces: boolean) {}

  /** Releases the previous tab. Called before a load takes its own. */
  async clear(): Promise<void> {
    const [held, recording] = [this.#held, this.#recording];
    [this.#held, this.#recording] = [undefined, undefined];
    await recording?.tracing.stopChunk().catch(() => {});
    if (held && !held.tab.mustClose) await bestEffort(held.tab.page.evaluate(removeOverlay));
    held?.release();
  }

  /** Keeps a tab and starts its trace. Called before the load begins. */
  async hold(tab: Tab, url: string, release: () => void, mayTrace = true): Promise<void> {
    this.#held = { tab, release };
    if (!this.traces || !mayTrace) return;
    const context = tab.page.context();
    if (this.#traced.has(context)) await context.tracing.startChunk({ title: url });
    else await context.tracing.start({ title: url, screenshots: true, snapshots: true });
    this.#traced.add(context);
    this.#recording = context;
  }

  async draw(overlay: Overlay): Promise<void> {
    const page = this.#held?.tab.page;
    // Clicking through a page ends on about:blank, where there are no regions to draw.
    await bestEffort(
      page?.evaluate(drawOverlay, page.url().startsWith('http') ? overlay : { ...overlay, regions: [] }),
    );
  }

  /** Resolves at a key press in the browser's window, or when that is closed. */
  async awaitKey(): Promise<void> {
    const tab = this.#held?.tab;
    // The person may use the app meanwhile, so it cannot be trusted to route afterwards.
    if (tab) tab.app = undefined;
    const pressed = await tab?.page.evaluate(awaitKey).then(
      () => true,
      () => tab.page.isClosed(),
    );
    if (!pressed) await new Promise(() => {});
  }

  /** Writes the latest load's trace to `${stem}.zip` and a screenshot to `${stem}.png`. Returns false if there is no trace. */
  async saveTrace(stem: string): Promise<boolean> {
    const recording = this.#recording;
    if (!recording) return false;
    this.#recording = undefined;
    await bestEffort(this.#held?.tab.page.screenshot({ path: `${stem}.png`, timeout: TIMEOUT }));
    return recording.tracing.stopChunk({ path: `${stem}.zip` }).then(
      () => true,
      () => false,
    );
  }
}
