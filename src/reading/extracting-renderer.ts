import type { LoadControl, LoadRequest, LoadResult, Renderer } from '../browser/renderer.js';
import { NO_RULES } from '../model/rules.js';
import { PageError } from '../visit/visit.js';
import { withDownloadRead } from './documents/file-load.js';
import { readUnder } from './extractor.js';

/** A worker's renderer. It extracts each page that it loads, so that the coordinator need not. */
export class ExtractingRenderer implements Renderer {
  constructor(private readonly renderer: Renderer) {}

  async load(request: LoadRequest, control: LoadControl): Promise<LoadResult> {
    const result = await this.renderer.load(request, control);
    if (result.kind === 'file') return withDownloadRead(result, request.rules ?? NO_RULES, control.signal);
    if (result.kind !== 'page' || !request.rules) return result;
    try {
      return { ...result, ...(await readUnder(request.rules, result, control.signal)) };
    } catch (error) {
      // The coordinator then tries for itself. Other rules may apply behind a redirect, and this machine may be busy.
      if (error instanceof PageError) return result;
      throw error;
    }
  }

  prepare(): void {
    this.renderer.prepare();
  }

  close(): Promise<void> {
    return this.renderer.close();
  }
}
