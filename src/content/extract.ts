import type { Content } from '../model/block.js';
import { isData } from '../model/document.js';
import { oneLine } from '../model/printable.js';
import type { Region } from '../model/region.js';
import type { PageRules } from '../model/rules.js';
import type { Snapshot } from '../model/snapshot.js';
import { structuredDataOf } from './facts/structured-data.js';
import { writeBlocks } from './markdown/blocks.js';
import { describeRegions } from './regions/describe.js';
import { headingsBySize } from './regions/headings.js';
import { findRegions, type Regions } from './regions/regions.js';

type Selectors = Pick<PageRules, 'content' | 'ignore'>;

/** A page's content, with all its template candidates. */
export function extract(snapshot: Snapshot, rules: Selectors): Content {
  return contentOf(snapshot, findRegions(snapshot, rules));
}

/** As `extract`, with the reasons. `trim` leaves out the site's template. */
export function explain(
  snapshot: Snapshot,
  rules: Selectors,
  trim: (content: Content) => Content,
): { content: Content; regions: Region[] } {
  const regions = findRegions(snapshot, rules);
  const content = trim(contentOf(snapshot, regions));
  return { content, regions: describeRegions(regions, content.margins ?? []) };
}

function contentOf(snapshot: Snapshot, { outline, roots, candidates }: Regions): Content {
  const dropped = new Set(outline.parts.filter(({ verdict }) => verdict).map(({ element }) => element));
  const {
    blocks: written,
    decks,
    runs,
  } = writeBlocks(
    roots.map(({ element }) => element),
    {
      isKept: (element) => !element.hidden && !dropped.has(element),
      candidates: new Map([...candidates].map(([{ element }, { place }]) => [element, place])),
      url: snapshot.url,
      headings: headingsBySize(outline),
    },
  );
  const isOfData = snapshot.file && isData(snapshot.file.format);
  const blocks = isOfData ? written.map((block) => ({ ...block, isData: true as const })) : written;
  // The lines of a JSON file are values, and no list of items.
  const isOfValues = snapshot.file?.format.startsWith('json');
  const title = snapshot.title || blocks.find((block) => block.kind === 'heading')?.text;
  const margins = [...candidates.values()];
  return {
    title: oneLine(title ?? ''),
    blocks,
    decks,
    margins,
    runs: isOfValues ? [] : runs,
    data: structuredDataOf(snapshot),
  };
}
