import { groupRuns, mergeRuns, type Run, starsOf } from './runs.js';

// CommonMark reads no mark that has punctuation on its inner side and a letter on its outer side, as in `**a:**b`.

type Side = 'start' | 'end';

/** Parsers differ on symbols and on halves of surrogate pairs, so each of these two takes them for the worse case. */
const PUNCTUATION = /[\p{P}\p{S}\p{Cs}]/u;
const BOUNDARY = /[\s\p{P}!-/:-@[-`{-~]/u;

const opposite = (side: Side): Side => (side === 'start' ? 'end' : 'start');
const isWhole = ({ markdown, style }: Run): boolean => markdown !== undefined || style.code === true;
const unstressed = (run: Run): Run => ({ ...run, style: { ...run.style, strong: false, emphasis: false } });

/** The first or last character that a run is written with, apart from its marks. */
function edgeOf(run: Run | undefined, side: Side): string {
  const edge = (run?.markdown ?? run?.text)?.at(side === 'start' ? 0 : -1) ?? ' ';
  return run?.style.code && edge !== ' ' ? '`' : edge;
}

/** Splits a run into its `length` outermost characters and the rest. */
function cut(run: Run, side: Side, length: number): [outer: Run, inner: Run] {
  const at = side === 'start' ? length : run.text.length - length;
  const [head, tail] = [run.text.slice(0, at), run.text.slice(at)].map((text) => ({ ...run, text })) as [Run, Run];
  return side === 'start' ? [head, tail] : [tail, head];
}

/** Takes from one side of a stressed group what must stand outside its stars. Returns that, outermost first. */
function peel(group: Run[], side: Side, neighbour: string): Run[] {
  const peeled: Run[] = [];
  // With the side to peel at the end of the list, each step takes constant time.
  if (side === 'start') group.reverse();
  for (let outer = neighbour, run = group.pop(); run; run = group.pop()) {
    const edge = edgeOf(run, side);
    if (edge !== ' ' && (BOUNDARY.test(outer) || !PUNCTUATION.test(edge))) {
      group.push(run);
      break;
    }
    const [taken, rest] = isWhole(run) && edge !== ' ' ? [run] : cut(run, side, 1);
    if (rest?.text) group.push(rest);
    peeled.push(unstressed(taken));
    outer = edgeOf(taken, opposite(side));
  }
  if (side === 'start') group.reverse();
  return peeled;
}

/** Moves stars inwards to where a parser reads them. A group that touches the stars of another goes without its own. */
function placeStars(runs: readonly Run[]): Run[] {
  const groups = groupRuns(runs, starsOf);
  const placed: Run[] = [];
  for (const [index, group] of groups.entries()) {
    const previous = placed.at(-1);
    const isStressed = starsOf(group[0] as Run) !== '';
    const before = isStressed ? peel(group, 'start', edgeOf(previous, 'end')) : [];
    const after = isStressed ? peel(group, 'end', edgeOf(groups[index + 1]?.[0], 'start')).reverse() : [];
    const touches = before.length === 0 && previous !== undefined && starsOf(previous) !== '';
    for (const run of [...before, ...(touches ? group.map(unstressed) : group), ...after]) placed.push(run);
  }
  return mergeRuns(placed);
}

/** What is struck must stay so, and the letter beside it is written as a character reference instead. */
function shieldTildes(struck: readonly Run[], side: Side, neighbours: Run[] | undefined): void {
  const [inner, outer] = side === 'start' ? [struck[0], neighbours?.at(-1)] : [struck.at(-1), neighbours?.[0]];
  if (!inner || !outer || !neighbours || starsOf(outer) !== '' || BOUNDARY.test(edgeOf(outer, opposite(side)))) return;
  if (starsOf(inner) === '' && !PUNCTUATION.test(edgeOf(inner, side))) return;
  const length = /\p{Cs}/u.test(edgeOf(outer, opposite(side))) ? 2 : 1;
  const [letter, rest] = cut(outer, opposite(side), length);
  const reference = { ...letter, markdown: `&#${letter.text.codePointAt(0)};` };
  const kept = rest.text === '' ? [] : [rest];
  if (side === 'start') neighbours.splice(-1, 1, ...kept, reference);
  else neighbours.splice(0, 1, reference, ...kept);
}

/** The runs of one link, or between links, in groups that are struck or not, and whose marks a parser will read. */
export function flanked(runs: readonly Run[]): Run[][] {
  const groups = groupRuns(runs, ({ style }) => style.struck === true).map(placeStars);
  for (const [index, group] of groups.entries()) {
    if (!group[0]?.style.struck) continue;
    shieldTildes(group, 'start', groups[index - 1]);
    shieldTildes(group, 'end', groups[index + 1]);
  }
  return groups;
}
