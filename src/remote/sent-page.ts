import type { Extraction, LoadResult, ReadPage } from '../browser/renderer.js';
import { inflateText } from '../model/inflate.js';

type ReadResult = Extract<LoadResult, ReadPage>;

/** An extracted page as it crosses Redis. Its content goes only in the packed form, which the coordinator stores as it is. */
export type SentPage = [
  result: Omit<ReadResult, 'extraction'> & {
    readonly extraction: Omit<Extraction, 'content' | 'packedContent' | 'packedSnapshot'>;
  },
  packedContent: Uint8Array,
  packedSnapshot: Uint8Array,
];

export function toSentPage(result: ReadResult): SentPage {
  const { content: _, packedContent, packedSnapshot, ...extraction } = result.extraction;
  return [{ ...result, extraction }, packedContent, packedSnapshot];
}

export function fromSentPage(...[result, packedContent, packedSnapshot]: SentPage): ReadResult {
  const content = JSON.parse(inflateText(packedContent));
  return { ...result, extraction: { ...result.extraction, content, packedContent, packedSnapshot } };
}
