import QuickLRU from 'quick-lru';
import type { Input, Inputs } from '../../model/inputs.js';
import type { OtherTemplate } from '../../reading/parse/parse-tasks.js';
import { kindOf } from '../../site/endpoints.js';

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
  /** The renders in a row that it has foretold. */
  passes: number;
  /** The pages that it has vouched for. */
  parsed: number;
}

/** Styles alone draw a kind of element the same way on every page. Scripts must be seen to. */
const PASSES_WITH_SCRIPTS = 2;
const FIRST_STRIKES = 3;
const FREE_MISSES = 4;
const LONGEST_REST = 64;

export function isTrusted({ isScripted, passes }: Learned): boolean {
  return !isScripted || passes >= PASSES_WITH_SCRIPTS;
}

/** What one pass has learned of a host's templates. Scripts and styles may change under their names, so none of it is kept. */
export class HostTemplates {
  readonly templates = new QuickLRU<string, Learned>({ maxSize: 25 });
  /** The visit whose render the others wait for, since it may spare them theirs. */
  teacher: Promise<void> | undefined;
  teachers = 0;
  /** Renders are studied one after another, so that each builds on the last. */
  studying: Promise<unknown> = Promise.resolve();
  readonly #folders = new QuickLRU<string, { strikes: number; matches: number; reason: string }>({ maxSize: 200 });
  #likeliest: string | undefined;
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

  /** Whether a render of the page may well teach something. */
  isPromising(url: string): boolean {
    const { strikes = 0, matches = 0 } = this.#folders.get(kindOf(url)) ?? {};
    return strikes <= matches;
  }

  /** Takes what the browser added to a page, or undefined if it added nothing. */
  noteRender(url: string, reason: string | undefined): void {
    const folder = this.#folders.get(kindOf(url)) ?? { strikes: 0, matches: 0, reason: '' };
    if (reason === undefined) folder.matches++;
    else Object.assign(folder, { strikes: folder.strikes + 1, reason });
    this.#folders.set(kindOf(url), folder);
  }

  /** A request that ends in a render is wasted, so after many in a row, ever more pages go without one. */
  noteTry(hasParsed: boolean): void {
    this.#misses = hasParsed ? 0 : this.#misses + 1;
    this.#rest = this.#misses > FREE_MISSES ? Math.min(2 ** (this.#misses - FREE_MISSES - 1), LONGEST_REST) : 0;
  }

  takesRest(): boolean {
    return this.#rest > 0 && this.#rest-- > 0;
  }
}
