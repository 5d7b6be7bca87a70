import type { Block, CardGroup } from '../../model/block.js';

/**
 * Makes one group of the cards in a grid's rows, so that a card which moves to another row is no change.
 * The rows and their own groups go, since sorting those first would move the cuts.
 */
export function withGrids(groups: readonly CardGroup[], blocks: readonly Block[]): readonly CardGroup[] {
  if (groups.length < 2) return groups;
  const isCard = (start: number, end: number): boolean => {
    const own = blocks.slice(start, end);
    return own.some(({ kind, markdown }) => kind === 'heading' || markdown.includes('![')) && own.length > 1;
  };
  // Two halves of one card could each pass for a card, but they would not be built alike.
  const areCards = (cuts: CardGroup): boolean =>
    cuts.slice(1).every((end, at) => {
      const start = cuts[at] as number;
      return isCard(start, end) && hasHeading(blocks, start, end) === hasHeading(blocks, cuts[0] ?? 0, cuts[1] ?? 0);
    });
  const byStart = new Map<number, CardGroup>();
  const merged = new Set<CardGroup>();
  const all = groups.map((group) => {
    const rows = group.slice(1).map((end, at) => {
      const inner = byStart.get(group[at] as number);
      return inner?.at(-1) === end ? inner : [group[at] as number, end];
    });
    const cuts = [group[0] as number, ...rows.flatMap((row) => row.slice(1))];
    const isGrid = cuts.length > group.length && areCards(cuts);
    if (isGrid) for (const row of rows) merged.add(row);
    byStart.set(group[0] as number, isGrid ? cuts : group);
    return isGrid ? cuts : group;
  });
  return all.filter((group) => !merged.has(group));
}

function hasHeading(blocks: readonly Block[], start: number, end: number): boolean {
  return blocks.slice(start, end).some(({ kind }) => kind === 'heading');
}
