import { diffContents } from '../content/compare/diff.js';
import { maskIgnored } from '../content/compare/ignored-text.js';
import { patternsByContext, patternsByShape, patternsByStart } from '../content/compare/patterns.js';
import { extract } from '../content/extract.js';
import { selectorAround } from '../content/regions/pickable.js';
import { findRegions } from '../content/regions/regions.js';
import { checkSelectors } from '../content/selectors.js';
import type { Hunk } from '../model/change.js';
import { isoTime } from '../model/page.js';
import type { Overrides, PageRules, Rule } from '../model/rules.js';
import { trimTemplate } from '../reading/site-template.js';
import { rulesFor } from '../settings/page-settings.js';
import { matchesGlob } from '../site/glob.js';
import type { ChangeRow } from '../store/changes.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';

/** What a rule would do. */
export interface RulePreview {
  /** The stored pages that it matches. */
  readonly pages: number;
  /** Of the given page: the lines that would leave its content or join it, and those with a part no longer compared. */
  readonly dropped: readonly string[];
  readonly gained: readonly string[];
  readonly masked: readonly string[];
  /** The latest changes to the pages that it matches. */
  readonly changes: readonly {
    readonly url: string;
    readonly title: string | null;
    readonly at: string;
    readonly isSilenced: boolean;
  }[];
}

const CHANGES_READ = 500;
const CHANGES_TRIED = 20;
const MOST_LINES = 200;

const addedIn = (hunks: readonly Hunk[]): string[] =>
  hunks.flatMap(({ spans }) => spans.filter(({ kind }) => kind === 'added').flatMap(({ text }) => text.split('\n')));

/** Ways to ignore changes like a hunk of a page's, narrowest first. */
export function suggestionsFor(
  store: Tables<'snapshots'>,
  page: PageRow,
  hunk: Hunk,
  rules: readonly Rule[],
): Overrides[] {
  const regions = findRegions(store.snapshots.get(page.id), rulesFor(page.url, rules));
  const lines = hunk.spans.flatMap(({ kind, text }) => (kind === 'removed' ? [] : text)).join('');
  const added = addedIn([hunk]);
  const edited = lines.split('\n').filter((line) => added.some((text) => text !== '' && line.includes(text)));
  const selector = selectorAround(regions, edited);
  return [
    ...[[...patternsByContext(hunk), ...patternsByStart(hunk)], patternsByShape(hunk)].flatMap((ignoreText) =>
      ignoreText.length > 0 ? { ignoreText } : [],
    ),
    ...(selector ? [{ ignore: [selector] }] : []),
  ];
}

export function previewOf(
  store: Tables<'pages' | 'snapshots' | 'versions' | 'templates' | 'changes' | 'catalogue'>,
  page: PageRow,
  rule: Rule,
  rules: readonly Rule[],
): RulePreview {
  checkSelectors([rule]);
  const linesOf = (some: PageRow, under: PageRules): string[] =>
    trimTemplate(
      store,
      some.hostId,
      extract(store.snapshots.get(some.id), under),
      store.versions.latestContent(some.id),
    ).blocks.flatMap(({ text }) => text || []);
  const [old, next] = [rules, [...rules, rule]].map((all) => linesOf(page, rulesFor(page.url, all))) as [
    string[],
    string[],
  ];
  const patterns = matchesGlob(page.url, rule.match) ? [rule.ignoreText ?? []].flat() : [];

  const isSilenced = ({ url, version, diff }: ChangeRow): boolean => {
    const changed = store.pages.get(store.pages.find(url)?.id as number);
    const under = rulesFor(url, [...rules, rule]);
    const [from, to] = [version - 1, version].map((number) => store.versions.get(changed.id, number)?.content);
    if (from && to && diffContents(from, to, under.ignoreText).size === 0) return true;
    // Only the latest version has its markup, for a selector to run on.
    if (version !== changed.version || !(rule.ignore || rule.content) || !from || !to) return false;
    const gone = new Set(lacking(linesOf(changed, rulesFor(url, rules)), linesOf(changed, under)));
    const fresh = lacking(...([to, from].map(({ blocks }) => blocks.map(({ text }) => text)) as [string[], string[]]));
    return fresh.length > 0 && fresh.every((line) => gone.has(line)) && addedIn(diff?.hunks ?? []).length > 0;
  };
  let pages = 0;
  for (const url of store.catalogue.storedUrls()) pages += Number(matchesGlob(url, rule.match));
  return {
    pages,
    dropped: lacking(old, next).slice(0, MOST_LINES),
    gained: lacking(next, old).slice(0, MOST_LINES),
    masked: maskIgnored(next, patterns)
      .flatMap((line, index) => (line === next[index] ? [] : (next[index] as string)))
      .slice(0, MOST_LINES),
    changes: store.changes
      .latest(CHANGES_READ)
      .filter(({ url, diff }) => diff && matchesGlob(url, rule.match))
      .slice(0, CHANGES_TRIED)
      .map((change) => ({
        url: change.url,
        title: change.title,
        at: isoTime(change.at),
        isSilenced: isSilenced(change),
      })),
  };
}

function lacking(lines: readonly string[], others: readonly string[]): string[] {
  const known = new Set(others);
  return lines.filter((line) => !known.has(line));
}
