import type { Cdp } from './cdp.js';

/**
 * Keeps a tab's window minimised while its pages have no use for animation frames, which spares a third of Chromium's
 * work. A page in such a window is still laid out and counts as visible, but gets about one frame a second.
 */
export class Shade {
  #isDown = false;
  #wasWanted = false;
  #windowId: Promise<number> | undefined;

  /** `mayBeDown` is false for a window that someone looks at. */
  constructor(
    private readonly cdp: Cdp,
    private readonly mayBeDown: boolean,
  ) {}

  /** Lets frames come. Returns whether they were being held back. */
  async raise(): Promise<boolean> {
    this.#wasWanted = true;
    if (!this.#isDown) return false;
    await this.#set(false);
    return true;
  }

  /** Called between visits. A site whose last page wanted frames will want them again. */
  async lowerIfUnwanted(): Promise<void> {
    const wasWanted = this.#wasWanted;
    this.#wasWanted = false;
    // A browser that cannot minimise is only slower.
    if (this.mayBeDown && !wasWanted && !this.#isDown) await this.#set(true).catch(() => {});
  }

  async #set(isDown: boolean): Promise<void> {
    this.#windowId ??= this.cdp.send('Browser.getWindowForTarget').then(({ windowId }) => windowId);
    const bounds = { windowState: isDown ? 'minimized' : 'normal' } as const;
    await this.cdp.send('Browser.setWindowBounds', { windowId: await this.#windowId, bounds });
    this.#isDown = isDown;
  }
}
