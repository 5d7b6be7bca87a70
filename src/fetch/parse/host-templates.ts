import QuickLRU from 'quick-lru';
import { within } from '../../model/deadline.js';
import { SECOND } from '../../model/duration.js';
import type { Input, Inputs } from '../../model/inputs.js';
import type { Counterexample, OtherTemplate } from '../../reading/parse/parse-tasks.js';
import { kindOf } from '../../site/endpoints.js';
import type { Visit } from '../../visit/visit.js';

/** One template, and how far it is trusted. */
export interface Learned {
  /** A `Template`, as JSON. */
  json: string;
  readonly isScripted: boolean;
  /** What all of its pages load besides their documents. */
  readonly assets: Map<string, Input>;
  /** The headers of a document that its scripts read. */
  readonly readHeaders: Input['readHeaders'];
  /** The rest of what its renders have depended on. */
  shared: Omit<Inputs, 'replies'>;
  /** The renders since its last new asset, in all of which the browser added nothing. */
  passes: number;
  /** The pages that it has vouched for. */
  parsed: number;
  /** A page that it has learned from, until a plain request has been seen to get the same as the browser did. */
  sample?: { readonly url: string; readonly digest: string } | undefined;
  sampling?: Promise<boolean> | undefined;
  /** Whether its assets are unchanged in this pass. Undefined until that has been asked. */
  isCurrent?: Promise<boolean>;
  isSaved?: boolean;
}

/** Styles alone draw a kind of element the same way on every page. Scripts must be seen to. */
const PASSES_WITH_SCRIPTS = 2;
const FIRST_STRIKES = 3;
export const MOST_TEMPLATES = 20;
/** So many renders of a host in a row may have its other visits wait, before one of those must have gained by it. */
const FRUITLESS_TEACHERS = 8;
const LONGEST_WAIT = 10 * SECOND;
const FREE_LESSONS = 5;
const PARSES_PER_LESSON = 16;
const LONGEST_COUNTEREXAMPLE = 200_000;
const FREE_MISSES = 4;
const LONGEST_REST = 64;

export function isTrusted({ isScripted, passes }: Learned): boolean {
  return !isScripted || passes >= PASSES_WITH_SCRIPTS;
}

/** What one pass knows of a host's templates. */
export class HostTemplates {
  readonly templates = new QuickLRU<string, Learned>({ maxSize: MOST_TEMPLATES });
  /** The visit whose render the others wait for, since it may spare them theirs. */
  teacher: Promise<void> | undefined;
  /** Renders are studied one after another, so that each builds on the last. */
  studying: Promise<unknown> = Promise.resolve();
  /** The latest few. No template may vouch for one of them. */
  counterexamples: readonly Counterexample[] = [];
  readonly #folders = new QuickLRU<string, { strikes: number; matches: number; reason: string }>({ maxSize: 200 });
  #likeliest: string | undefined;
  #teachers = 0;
  #lessons = 0;
  #parsed = 0;
  #misses = 0;
  #rest = 0;

  constructor(readonly freshSince: number) {}

  get hasTrusted(): boolean {
    return [...this.templates.values()].some(isTrusted);
  }

  get hasParsed(): boolean {
    return [...this.templates.values()].some(({ parsed }) => parsed > 0);
  }

  /** Only a task can tell a document's template, so it gets the likeliest first. */
  async withTemplate<Result extends { readonly kind: string }>(
    task: (given: { template: string | undefined; keys: string[] }) => Promise<Result | OtherTemplate>,
  ): Promise<Result> {
    for (let key = this.#likeliest; ; ) {
      const [first] = this.templates.values();
      const template = (this.templates.get(key ?? '') ?? first)?.json;
      const result = await task({ template, keys: [...this.templates.keys()] });
      if (result.kind !== 'other') return result as Result;
      key = this.#likeliest = (result as OtherTemplate).key;
    }
  }

  /** Why the pages of a folder are no longer tried, as the end of the sentence "It …". */
  closedTo(url: string): string | undefined {
    const folder = this.#folders.get(kindOf(url));
    return folder && folder.strikes >= FIRST_STRIKES + folder.matches ? folder.reason : undefined;
  }

  /** Returns whether a render of the visit's page may well teach something. If so, other visits may wait for it. */
  letTeach({ page, ended }: Visit): boolean {
    const { strikes = 0, matches = 0 } = this.#folders.get(kindOf(page.url)) ?? {};
    if (strikes > matches || this.#teachers >= FRUITLESS_TEACHERS) return false;
    // An app's router is a cheap way too, so there the teaching must keep paying.
    const hasRouter = [...this.templates.values()].some(({ shared }) => shared.hasRouter);
    if (hasRouter && this.#lessons >= FREE_LESSONS + this.#parsed / PARSES_PER_LESSON) return false;
    this.#lessons++;
    if (this.teacher) return true;
    this.#teachers++;
    this.teacher = within(LONGEST_WAIT, ended)
      .catch(() => {
        // A page that hangs must not hold up its host again.
        this.#teachers += FRUITLESS_TEACHERS / 2;
      })
      .then(() => {
        this.teacher = undefined;
      });
    return true;
  }

  /** Takes what the browser added to a page, or undefined if it added nothing. */
  noteRender(url: string, reason: string | undefined): void {
    const folder = this.#folders.get(kindOf(url)) ?? { strikes: 0, matches: 0, reason: '' };
    if (reason === undefined) folder.matches++;
    else Object.assign(folder, { strikes: folder.strikes + 1, reason });
    this.#folders.set(kindOf(url), folder);
  }

  noteCounterexample(page: Counterexample): void {
    if (page.html.length <= LONGEST_COUNTEREXAMPLE) this.counterexamples = [...this.counterexamples.slice(-2), page];
  }

  /** A request that ends in a render is wasted, so after many in a row, ever more pages go without one. */
  noteTry(hasParsed: boolean): void {
    if (hasParsed) [this.#teachers, this.#parsed] = [0, this.#parsed + 1];
    this.#misses = hasParsed ? 0 : this.#misses + 1;
    this.#rest = this.#misses > FREE_MISSES ? Math.min(2 ** (this.#misses - FREE_MISSES - 1), LONGEST_REST) : 0;
  }

  takesRest(): boolean {
    return this.#rest > 0 && this.#rest-- > 0;
  }
}
