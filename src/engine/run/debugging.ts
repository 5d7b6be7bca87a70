import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Spotlight } from '../../browser/spotlight.js';
import { fileNameOf } from '../../deliver/export/file-names.js';
import type { VisitEvent } from '../../model/events.js';
import type { Failure } from '../../model/failure.js';
import { hashOf } from '../../model/hash.js';
import { LIMITS } from '../../model/limits.js';
import type { LiveWatches } from '../../settings/live-watches.js';
import type { PageRow } from '../../store/pages.js';
import { explainStorageError } from '../../store/storage-error.js';
import type { Finding, Unchanged } from '../../visit/results.js';
import type { Prepared } from './prepare.js';

/** What `--trace`, `--headed` and `--pause-on` do once a try has been recorded. */
export class Debugging {
  readonly #traced = new Set<string>();

  constructor(
    private readonly options: Pick<Prepared, 'store' | 'browser' | 'slowMo' | 'pausing'>,
    private readonly watches: LiveWatches,
    private readonly spotlight: Spotlight | undefined,
    private readonly signal: AbortSignal,
    private readonly notice: (message: string) => void,
  ) {}

  /** `visit` is undefined for a try that will be repeated. */
  async after(page: PageRow, result: Finding | Unchanged | Failure, visit: VisitEvent | undefined): Promise<void> {
    const { spotlight, signal } = this;
    const { store, browser, slowMo, pausing } = this.options;
    if (browser.traces && (result.kind === 'failure' || visit?.outcome === 'error')) await this.#keepTrace(page);
    if (!visit) return;
    const extracted = result.kind === 'finding' ? result.extracted : undefined;
    const reason = visit.outcome === 'error' ? 'error' : visit.change && 'change';
    const pauses = pausing?.on.some((cause) => cause === 'visit' || cause === reason) === true;
    const overlay = browser.headed && (await import('./overlay.js'));
    if (overlay)
      await spotlight?.draw(overlay.overlayOf(store, this.watches.readerOf(page).settings, visit, extracted, pauses));
    if (pauses) await pausing.wait(visit, browser.headed ? spotlight?.awaitKey() : undefined, signal);
    else if (slowMo > 0) await sleep(slowMo, undefined, { signal });
  }

  async #keepTrace({ url }: PageRow): Promise<void> {
    const { spotlight, notice } = this;
    const storage = resolve(this.options.store.folder);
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
