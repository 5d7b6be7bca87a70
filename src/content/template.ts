import { type Content, keepBlocks, type TemplateCandidate } from '../model/block.js';

/**
 * Leaves out the margins that the site repeats. `earlier` are the margins of the page's latest version:
 * what was template there stays so, and so does what takes its place, before any other page has shown it.
 */
export function withoutTemplate(
  content: Content,
  isRepeated: (hash: string) => boolean,
  earlier: readonly TemplateCandidate[] = [],
): Content {
  if (!content.margins) return content;
  const hashes = new Set(content.margins.map(({ hash }) => hash));
  const template = earlier.filter(({ isTemplate }) => isTemplate);
  const inherits = ({ place, hash }: TemplateCandidate): boolean =>
    template.some((old) => old.hash === hash) ||
    (template.some((old) => old.place === place && !hashes.has(old.hash)) && !earlier.some((old) => old.hash === hash));
  const margins = content.margins.map(
    (margin): TemplateCandidate =>
      margin.isTemplate || inherits(margin) || isRepeated(margin.hash) ? { ...margin, isTemplate: true } : margin,
  );
  const places = new Set(margins.filter(({ isTemplate }) => isTemplate).map(({ place }) => place));
  return { ...keepBlocks(content, ({ margin }) => margin === undefined || !places.has(margin)), margins };
}
