import { type Fetcher, firstAccepted, teach } from '../fetch/fetcher.js';
import type { Extractor } from '../reading/extractor.js';
import type { Visit } from '../visit/visit.js';
import type { CompareStage } from './stages/compare-stage.js';
import type { Conclusion, RecordStage } from './stages/record-stage.js';
import type { ScreenStage } from './stages/screen-stage.js';

export interface Stages {
  readonly screening: ScreenStage;
  /** Cheapest first. */
  readonly fetchers: readonly Fetcher[];
  readonly extractor: Extractor;
  readonly comparing: CompareStage;
  readonly recording: RecordStage;
}

/** One try at one page, from its lease to its commit. visit/results.ts has what the stages hand to each other. */
export async function visitPage(visit: Visit, stages: Stages): Promise<Conclusion> {
  const { screening, fetchers, extractor, comparing, recording } = stages;

  const refusal = await screening.screen(visit);
  if (refusal) return recording.refuse(visit.page, refusal);

  await comparing.prepare(visit);
  const { fetched, declines } = await firstAccepted(fetchers, visit);
  if (fetched.kind === 'unchanged') return recording.record(visit, fetched);

  const extracted = await extractor.extract(fetched, visit);
  const finding = await comparing.compare(extracted, visit);
  return recording.record(visit, await teach(declines, finding));
}
