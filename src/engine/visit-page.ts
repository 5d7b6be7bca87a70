import { type Fetcher, firstAccepted, teach } from '../fetch/fetcher.js';
import type { Failure } from '../model/failure.js';
import type { Extractor } from '../reading/extractor.js';
import type { Finding, Unchanged } from '../visit/results.js';
import type { Visit } from '../visit/visit.js';
import type { CompareStage } from './stages/compare-stage.js';
import type { Conclusion, RecordStage } from './stages/record-stage.js';
import type { ScreenStage } from './stages/screen-stage.js';
import type { SignInStage } from './stages/sign-in-stage.js';

export interface Stages {
  readonly screening: ScreenStage;
  readonly signingIn: SignInStage;
  /** Cheapest first. */
  readonly fetchers: readonly Fetcher[];
  readonly extractor: Extractor;
  readonly comparing: CompareStage;
  readonly recording: RecordStage;
}

/** One try at one page, from its lease to its commit. visit/results.ts has what the stages hand to each other. */
export async function visitPage(visit: Visit, stages: Stages): Promise<Conclusion> {
  const { screening, signingIn, comparing, recording } = stages;

  const refusal = await screening.screen(visit);
  if (refusal) return recording.refuse(visit.page, refusal);

  await comparing.prepare(visit);
  return recording.record(visit, await signingIn.around(visit, (one) => fetchAndCompare(one, stages)));
}

/** The sign-in stage runs this a second time if the first found that the sign-in had expired. */
async function fetchAndCompare(
  visit: Visit,
  { fetchers, extractor, comparing }: Stages,
): Promise<Finding | Unchanged | Failure> {
  const { fetched, declines } = await firstAccepted(fetchers, visit);
  if (fetched.kind === 'unchanged') return fetched;

  const extracted = await extractor.extract(fetched, visit);
  return teach(declines, await comparing.compare(extracted, visit));
}
