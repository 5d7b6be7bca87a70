export interface Style {
  readonly href?: string;
  readonly strong?: boolean;
  readonly emphasis?: boolean;
  readonly struck?: boolean;
  readonly code?: boolean;
}

/** A stretch of one line in one style. */
export interface Run {
  readonly text: string;
  readonly style: Style;
  /** Set for what is not plain text, such as an image or a formula. It begins and ends with punctuation. */
  readonly markdown?: string;
  readonly imageSource?: string;
  /** It is an icon's name, which is left out if the line says it anyway. */
  readonly isName?: true;
}

/** Splits runs into groups of neighbours with the same key. */
export function groupRuns(runs: readonly Run[], keyOf: (run: Run) => unknown): Run[][] {
  const groups: Run[][] = [];
  for (const run of runs) {
    const group = groups.at(-1);
    if (group && keyOf(group[0] as Run) === keyOf(run)) group.push(run);
    else groups.push([run]);
  }
  return groups;
}

export function starsOf({ style }: Run): string {
  return (style.strong ? '**' : '') + (style.emphasis ? '*' : '');
}

/** Joins neighbours of plain text that have the same style. */
export function mergeRuns(runs: readonly Run[]): Run[] {
  const merged: Run[] = [];
  for (const run of runs) {
    const last = merged.at(-1);
    const isAlike =
      last !== undefined &&
      last.markdown === undefined &&
      run.markdown === undefined &&
      last.style.href === run.style.href &&
      !last.style.code === !run.style.code &&
      !last.style.struck === !run.style.struck &&
      starsOf(last) === starsOf(run);
    if (isAlike) merged[merged.length - 1] = { text: last.text + run.text, style: last.style };
    else if (run.text !== '' || run.markdown) merged.push(run);
  }
  return merged;
}
