import { type Content, keepBlocks, type TemplateCandidate } from '../model/block.js';

/**
 * Leaves out the template candidates that the site repeats. `earlier` holds those of the page's latest version.
 * A region that was template there stays template, as does new text in its place, so that editing a footer is no change.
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
    (one): TemplateCandidate =>
      one.isTemplate || inherits(one) || isRepeated(one.hash) ? { ...one, isTemplate: true } : one,
  );
  const places = new Set(margins.filter(({ isTemplate }) => isTemplate).map(({ place }) => place));
  return { ...keepBlocks(content, ({ margin }) => margin === undefined || !places.has(margin)), margins };
}
