import { diffContents } from '../content/compare/diff.js';
import { extract } from '../content/extract.js';
import { type Effect, editsIn, effectOf, lacking, type ShownEdit } from '../content/rules/effects.js';
import { checkSelectors, select } from '../content/selectors.js';
import type { Content } from '../model/block.js';
import type { Span, TextDiff } from '../model/change.js';
import { LIMITS } from '../model/limits.js';
import { isoTime } from '../model/page.js';
import { combineRules, type PageRules, type Rule } from '../model/rules.js';
import type { Snapshot } from '../model/snapshot.js';
import { trimTemplate } from '../reading/site-template.js';
import { readerIn, rulesFor } from '../settings/page-settings.js';
import { matchesGlob } from '../site/glob.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import { type ChangeRecord, pageWithContent } from './queries.js';
import { readAlike } from './version-diff.js';

/** What a rule would do. Its own `Effect` is that on the given page. */
export interface RulePreview extends Effect {
  /** The stored pages that it matches. */
  readonly pages: number;
  /** How many of those were tried, with all their changes, within the time limit. */
  readonly pagesTried: number;
  /** The other pages that it makes a difference to. */
  readonly others: readonly (Pick<PageRow, 'url' | 'title'> & Effect)[];
  /** The changes to the pages that it matches, newest first. */
  readonly changes: readonly PreviewedChange[];
}

interface PreviewedChange extends Pick<ChangeRecord, 'url' | 'title' | 'at' | 'version'> {
  /** It would not have been reported at all. */
  readonly isSilenced: boolean;
  /** Its edits that would have gone unseen. Null if the versions or snapshots that would tell are not kept. */
  readonly hidden: readonly (readonly Span[])[] | null;
}

type PreviewTables = Tables<
  | 'catalogue'
  | 'changes'
  | 'folder'
  | 'settings'
  | 'watches'
  | 'hosts'
  | 'pages'
  | 'snapshots'
  | 'templates'
  | 'versions'
>;

const NO_EFFECT: Effect = { dropped: [], gained: [], masked: [], masks: [] };

/** Tries a rule on the given page, and then on each other page that it matches. */
export function previewOf(store: PreviewTables, typed: string, rule: Rule): RulePreview {
  checkSelectors([rule]);
  const given = pageWithContent(store, typed);
  const {
    name,
    settings: { rules },
  } = readerIn(store, given);
  const matching = [...store.catalogue.storedUrls(store.watches.pagesOf(name))].filter((url) =>
    matchesGlob(url, rule.match),
  );
  const urls = matching.toSorted((a, b) => Number(b === given.url) - Number(a === given.url));
  const end = performance.now() + LIMITS.previewMilliseconds;
  const isLate = (): boolean => performance.now() > end;
  const effects: (Pick<PageRow, 'url' | 'title'> & Effect)[] = [];
  const changes: PreviewedChange[] = [];
  let pagesTried = 0;
  for (const url of urls) {
    const page = pageWithContent(store, url);
    const trial = new Trial(store, page, combineRules([rule]), rulesFor(url, rules), rulesFor(url, [...rules, rule]));
    effects.push({ url, title: page.title, ...trial.effect() });
    for (const change of trial.changes()) if (changes.push(change) && isLate()) break;
    if (isLate()) break;
    pagesTried++;
  }
  const { dropped, gained, masked, masks } = effects.find(({ url }) => url === given.url) ?? NO_EFFECT;
  const matters = (effect: Effect): boolean => effect.dropped.length + effect.gained.length + effect.masked.length > 0;
  const others = effects.filter((effect) => effect.url !== given.url && matters(effect));
  changes.sort((a, b) => b.at.localeCompare(a.at));
  return { pages: urls.length, pagesTried, dropped, gained, masked, masks, others, changes };
}

/** Reads one page and its history under today's rules, and again with one more. */
class Trial {
  readonly #template: Content | undefined;

  constructor(
    private readonly store: PreviewTables,
    private readonly page: PageRow,
    private readonly rule: PageRules,
    private readonly without: PageRules,
    private readonly under: PageRules,
  ) {
    this.#template = store.versions.templateHolder(page.id, page.version);
  }

  effect(): Effect {
    return this.#effectOn(this.store.snapshots.lastSeen(this.page.id));
  }

  *changes(): Generator<PreviewedChange> {
    const { id, url, title, version: latest } = this.page;
    const snapshots = this.store.snapshots.history(id, latest);
    let after: Snapshot | undefined;
    let before = snapshots.next().value?.[1]();
    for (let version = latest; version > 1; version--) {
      [after, before] = [before, snapshots.next().value?.[1]()];
      const change = this.store.changes.leadingTo(id, version);
      if (!change?.diff) continue;
      const { hidden, isSilenced } =
        before && after ? this.#replay([before, after]) : this.#replayUnkept(version, change.diff, after);
      yield {
        url,
        title,
        at: isoTime(change.at),
        version,
        isSilenced,
        hidden: hidden?.map(({ spans }) => spans) ?? null,
      };
    }
  }

  #effectOn(snapshot: Snapshot): Effect {
    const read = (rules: PageRules): Content =>
      trimTemplate(this.store, this.page.hostId, extract(snapshot, rules), this.#template);
    if (this.#selectsIn(snapshot)) return effectOf(read(this.without), read(this.under), this.rule.ignoreText);
    if (this.rule.ignoreText.length === 0) return NO_EFFECT;
    const content = read(this.without);
    return effectOf(content, content, this.rule.ignoreText);
  }

  /** Extracting is the costly part, and is spared where the rule's selectors can make no difference. */
  #selectsIn({ body }: Snapshot): boolean {
    return this.rule.content.length > 0 || select(body, this.rule.ignore).size > 0;
  }

  #replay(snapshots: readonly [Snapshot, Snapshot]): Replayed {
    const read = (rules: PageRules): [Content, Content] =>
      readAlike(this.store, this.page, snapshots, rules, this.#template);
    const without = read(this.without);
    return this.#weigh(without, snapshots.some((one) => this.#selectsIn(one)) ? read(this.under) : without);
  }

  /** Format 1 kept only a page's latest snapshot. Text patterns need none, and a selector can be tried on the later side. */
  #replayUnkept(version: number, diff: TextDiff, later: Snapshot | undefined): Replayed {
    const [from, to] = [version - 1, version].map((number) => this.store.versions.get(this.page.id, number)?.content);
    const hasSelectors = this.rule.content.length + this.rule.ignore.length > 0;
    if (!hasSelectors && from && to) return this.#weigh([from, to], [from, to]);
    if (!hasSelectors || !later) return { hidden: undefined, isSilenced: false };
    const { dropped } = this.#effectOn(later);
    const edits = editsIn(diff);
    const hidden = edits.filter(({ after }) => after !== '' && dropped.some((line) => line.includes(after)));
    return { hidden, isSilenced: hidden.length === edits.length };
  }

  #weigh(without: readonly [Content, Content], under: readonly [Content, Content]): Replayed {
    const reported = ([before, after]: readonly [Content, Content], rules: PageRules): ShownEdit[] => {
      const diff = diffContents(before, after, rules.ignoreText);
      return diff.size < rules.leastWords || diff.share < rules.leastShare ? [] : editsIn(diff);
    };
    const left = reported(under, this.under);
    const hidden = lacking(reported(without, this.without), left, ({ before, after }) => `${before}\n${after}`);
    return { hidden, isSilenced: left.length === 0 };
  }
}

interface Replayed {
  readonly hidden: ShownEdit[] | undefined;
  readonly isSilenced: boolean;
}
