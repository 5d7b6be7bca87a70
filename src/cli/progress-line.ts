import { formatDuration } from '../model/duration.js';

const REDRAW_INTERVAL = 200;

/** The last line of a terminal, redrawn in place. It prints nothing unless standard error is a terminal. */
export class ProgressLine {
  #text: (() => string) | undefined;
  #timer: NodeJS.Timeout | undefined;
  #burst: { startedAt: number; visitedBefore: number } | undefined;

  /** Shows the counts, with the rate since the work last began. */
  working(visited: number, waiting: number, errors: number): void {
    this.#burst ??= { startedAt: performance.now(), visitedBefore: visited };
    const { startedAt, visitedBefore } = this.#burst;
    this.#text = () => {
      const elapsed = performance.now() - startedAt;
      const rate = (1000 * (visited - visitedBefore)) / Math.max(elapsed, 1);
      const failed = errors > 0 ? ` · ${errors} failed` : '';
      return `${visited} visited · ${waiting} waiting${failed} · ${rate.toFixed(1)} pages/s · ${formatDuration(1000 * Math.ceil(elapsed / 1000))}`;
    };
    if (process.stderr.isTTY) this.#timer ??= setInterval(() => this.#draw(), REDRAW_INTERVAL).unref();
  }

  /** Shows a line that needs no redrawing, or none. */
  idle(text?: string): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#burst = undefined;
    this.#text = text === undefined ? undefined : () => text;
    this.#draw();
  }

  /** Lets `write` print above the line. */
  above(write: () => void): void {
    this.#write('');
    write();
    this.#draw();
  }

  #draw(): void {
    this.#write(this.#text?.() ?? '');
  }

  #write(text: string): void {
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text.slice(0, (process.stderr.columns || 80) - 1)}`);
  }
}
