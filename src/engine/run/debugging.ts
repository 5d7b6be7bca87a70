import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Spotlight } from '../../browser/spotlight.js';
import { fileNameOf } from '../../deliver/export/file-names.js';
import type { VisitEvent } from '../../model/events.js';
import { hashOf } from '../../model/hash.js';
import { LIMITS } from '../../model/limits.js';
import type { Reading } from '../../reading/extracted.js';
import type { PageRow } from '../../store/pages.js';
import { explainStorageError } from '../../store/storage-error.js';
import { overlayOf } from './overlay.js';
import type { Prepared } from './prepare.js';

/** When to wait for a person, and how. */
export interface Pausing {
  readonly on: readonly ('visit' | 'error' | 'change')[];
  /** Resolves when the run may go on. A key in the browser's window resolves `key`. */
  wait(visit: VisitEvent, key: Promise<void> | undefined, signal: AbortSignal): Promise<void>;
}

export interface DebuggingParts extends Prepared {
  readonly spotlight: Spotlight | undefined;
  readonly signal: AbortSignal;
  notice(message: string): void;
}

/** One try at a page. Without events, it will be tried again. */
export interface Tried {
  readonly reading: Reading | undefined;
  readonly hasFailed: boolean;
  readonly events: readonly VisitEvent[];
}

/** What happens for a person's sake once a try is over and stored: the trace, the drawing and the pauses. */
export class Debugging {
  readonly #traced = new Set<string>();

  constructor(private readonly parts: DebuggingParts) {}

  async after(page: PageRow, { reading, hasFailed, events }: Tried): Promise<void> {
    const { spotlight, browser, slowMo, pausing, signal } = this.parts;
    const visit = events.at(-1);
    if (browser.traces && (hasFailed || visit?.outcome === 'error')) await this.#keepTrace(page);
    if (!visit) return;
    const reason = visit.outcome === 'error' ? 'error' : visit.change && 'change';
    const pauses = pausing?.on.some((cause) => cause === 'visit' || cause === reason) === true;
    if (browser.headed) await spotlight?.draw(overlayOf(this.parts, visit, reading, pauses));
    if (pauses) await pausing.wait(visit, browser.headed ? spotlight?.awaitKey() : undefined, signal);
    else if (slowMo > 0) await sleep(slowMo, undefined, { signal });
  }

  async #keepTrace({ url }: PageRow): Promise<void> {
    const { folder: storage, spotlight, notice } = this.parts;
    const folder = join(storage, 'traces');
    const name = `${fileNameOf(url)
      .join('_')
      .replace(/(~\w+)?\.md$/, '')
      .slice(0, 60)}-${hashOf(url).slice(0, 6)}`;
    try {
      // A trace holds the requests' cookies and headers.
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      rmSync(join(folder, `${name}.png`), { force: true });
      if (!(await spotlight?.saveTrace(join(folder, name)))) return;
      dropOldest(folder);
    } catch (error) {
      throw explainStorageError(error, storage);
    }
    if (!this.#traced.has(name)) notice(`A trace of ${url} is in ${join(folder, name)}.zip`);
    this.#traced.add(name);
  }
}

function dropOldest(folder: string): void {
  const traces = readdirSync(folder).filter((name) => name.endsWith('.zip'));
  if (traces.length <= LIMITS.tracesKept) return;
  const timeOf = (name: string): number => statSync(join(folder, name)).mtimeMs;
  for (const name of traces.sort((a, b) => timeOf(b) - timeOf(a)).slice(LIMITS.tracesKept))
    for (const file of [name, name.replace(/zip$/, 'png')]) rmSync(join(folder, file), { force: true });
}
