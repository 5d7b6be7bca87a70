import { diffContents } from '../content/compare/diff.js';
import { maskIgnored } from '../content/compare/ignored-text.js';
import { patternsByContext, patternsByShape, patternsByStart } from '../content/compare/patterns.js';
import { extract } from '../content/extract.js';
import { selectorAround } from '../content/regions/pickable.js';
import { findRegions } from '../content/regions/regions.js';
import { checkSelectors } from '../content/selectors.js';
import type { Content } from '../model/block.js';
import type { Hunk } from '../model/change.js';
import { isoTime } from '../model/page.js';
import type { Overrides, Rule } from '../model/rules.js';
import { trimTemplate } from '../reading/site-template.js';
import { rulesFor, settingsIn } from '../settings/page-settings.js';
import { matchesGlob } from '../site/glob.js';
import type { ChangeRow } from '../store/changes.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import { type ChangeRecord, pageWithContent } from './queries.js';

/** What a rule would do. */
export interface RulePreview {
  /** The stored pages that it matches. */
  readonly pages: number;
  /** Of the given page: the lines that would leave its content or join it, and those with a part no longer compared. */
  readonly dropped: readonly string[];
  readonly gained: readonly string[];
  readonly masked: readonly string[];
  /** The latest changes to the pages that it matches. */
  readonly changes: readonly (Pick<ChangeRecord, 'url' | 'title' | 'at'> & { readonly isSilenced: boolean })[];
}

type AdviceTables = Tables<
  'catalogue' | 'changes' | 'folder' | 'hosts' | 'pages' | 'snapshots' | 'templates' | 'versions'
>;

const CHANGES_READ = 500;
const CHANGES_TRIED = 20;
const MOST_LINES = 200;

const textsOf = ({ blocks }: Content): string[] => blocks.map(({ text }) => text);
const addedIn = (hunks: readonly Hunk[]): string[] =>
  hunks.flatMap(({ spans }) => spans.filter(({ kind }) => kind === 'added').flatMap(({ text }) => text.split('\n')));

/** Ways to ignore changes like a hunk of a page's, narrowest first. */
export function suggestionsFor(store: AdviceTables, url: string, hunk: Hunk): Overrides[] {
  const page = pageWithContent(store, url);
  const { rules } = settingsIn(store.folder);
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

export function previewOf(store: AdviceTables, typed: string, rule: Rule): RulePreview {
  const page = pageWithContent(store, typed);
  const { rules } = settingsIn(store.folder);
  checkSelectors([rule]);
  const linesOf = ({ id, url, hostId }: PageRow, under: readonly Rule[]): string[] => {
    const extracted = extract(store.snapshots.get(id), rulesFor(url, under));
    return trimTemplate(store, hostId, extracted, store.versions.latestContent(id)).blocks.flatMap(
      ({ text }) => text || [],
    );
  };
  const proposed = [...rules, rule];
  const [old, next] = [linesOf(page, rules), linesOf(page, proposed)];
  const masked = maskIgnored(next, matchesGlob(page.url, rule.match) ? [rule.ignoreText ?? []].flat() : []);

  const isSilenced = ({ url, version, diff }: ChangeRow): boolean => {
    const changed = store.pages.get(store.pages.find(url)?.id as number);
    const [from, to] = [version - 1, version].map((number) => store.versions.get(changed.id, number)?.content);
    if (from && to && diffContents(from, to, rulesFor(url, proposed).ignoreText).size === 0) return true;
    // Only the latest version has its markup, for a selector to run on.
    if (version !== changed.version || !(rule.ignore || rule.content) || !from || !to) return false;
    const gone = new Set(lacking(linesOf(changed, rules), linesOf(changed, proposed)));
    const fresh = lacking(textsOf(to), textsOf(from));
    return fresh.length > 0 && fresh.every((line) => gone.has(line)) && addedIn(diff?.hunks ?? []).length > 0;
  };
  let pages = 0;
  for (const url of store.catalogue.storedUrls()) pages += Number(matchesGlob(url, rule.match));
  return {
    pages,
    dropped: lacking(old, next).slice(0, MOST_LINES),
    gained: lacking(next, old).slice(0, MOST_LINES),
    masked: next.filter((line, index) => line !== masked[index]).slice(0, MOST_LINES),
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
