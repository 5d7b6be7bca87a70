import { existsSync, statSync } from 'node:fs';
import { STRATEGY_NAMES, type StrategyName } from '../model/choices.js';
import { FreshetError } from '../model/errors.js';
import type { PageId } from '../model/page.js';
import { checkTopic, resolveSettings, type Settings, type SettingsInput } from '../model/settings.js';
import { SettingsFile } from '../store/settings-file.js';
import { Store } from '../store/store.js';
import { crawlOrder, type OrderSetup } from './crawl-order.js';
import { readGraphFile } from './graph-file.js';
import { type Importance, importanceIn, oracle } from './importance.js';
import type { RecordedGraph } from './recorded-graph.js';
import { storedGraph } from './stored-graph.js';

export interface Comparison {
  readonly pages: number;
  readonly links: number;
  readonly seeds: number;
  /** No topic was given, so the seeds serve as its examples. */
  readonly isTopicOfSeeds: boolean;
  /** `gathered[p]` is the share of all importance in the first p percent of the crawl. */
  readonly curves: readonly { readonly name: StrategyName | 'oracle'; readonly gathered: readonly number[] }[];
}

/** Runs the strategies on a graph file, or on the graph of the crawl in a storage folder. */
export class OrderSimulation {
  private constructor(
    private graph: RecordedGraph,
    private readonly store?: Store,
    /** A crawl's own topic, which is used unless another is given. */
    private readonly stored: Pick<SettingsInput, 'topic' | 'topicExample'> = {},
  ) {}

  static async open(path: string, { mustBeStorage = false } = {}): Promise<OrderSimulation> {
    if (!mustBeStorage && !(existsSync(path) && statSync(path).isDirectory()))
      return new OrderSimulation(await readGraphFile(path));
    const store = Store.openForReading(path);
    try {
      const { topic, topicExample } = new SettingsFile(path).read();
      return new OrderSimulation(
        store.transaction(() => storedGraph(store)),
        store,
        { topic, topicExample },
      );
    } catch (error) {
      store.close();
      throw error;
    }
  }

  readonly pageAt = (url: string): PageId => {
    const page = this.graph.find(url);
    if (page === undefined) throw new FreshetError('usage', `${url.slice(0, 200)} is not in the graph.`);
    return page;
  };

  startFrom(seeds: readonly string[]): void {
    this.graph = { ...this.graph, seeds: [...new Set(seeds.map(this.pageAt))] };
  }

  /** The URLs in the order that one strategy visits them. Takes checked settings. */
  *visits(given: SettingsInput): Generator<string> {
    checkTopic(this.#settings(given), given);
    for (const page of crawlOrder(this.graph, this.#setup(given))) yield this.graph.urlOf(page);
  }

  compare(given: SettingsInput): Comparison {
    const { graph } = this;
    const importance = importanceIn(graph);
    const plain = this.#setup(given);
    const isTopicOfSeeds = !plain.topic && plain.examples.length === 0;
    const setup = isTopicOfSeeds ? { ...plain, examples: graph.seeds.map(this.#exampleText) } : plain;
    const curve = (changes: Partial<OrderSetup>): number[] =>
      gatheredBy(crawlOrder(graph, { ...setup, ...changes }), importance);
    const curves = [
      ...STRATEGY_NAMES.map((strategy) => ({ name: strategy, gathered: curve({ strategy }) })),
      { name: 'oracle' as const, gathered: curve({ own: oracle(importance) }) },
    ];
    return { pages: importance.pages, links: importance.links, seeds: graph.seeds.length, isTopicOfSeeds, curves };
  }

  close(): void {
    this.store?.close();
  }

  #settings(given: SettingsInput): Settings {
    return resolveSettings(given.topic || given.topicExample ? given : { ...this.stored, ...given });
  }

  #setup(given: SettingsInput): OrderSetup {
    const settings = this.#settings(given);
    const textAt = (url: string): string => this.store?.excerpts.get(url) ?? this.#exampleText(this.pageAt(url));
    return { ...settings, examples: settings.topicExamples.map(textAt) };
  }

  /** A graph file holds no content, and the text of a page's links is the nearest thing to it. */
  readonly #exampleText = (page: PageId): string =>
    [this.graph.textOf(page), ...(this.store ? [] : this.graph.textsOf(page))].join('\n');
}

function gatheredBy(order: Iterable<PageId>, importance: Importance): number[] {
  const sums = [0];
  for (const page of order) sums.push((sums.at(-1) as number) + importance.of(page));
  return Array.from({ length: 101 }, (_, percent) => sums[Math.round((percent * importance.pages) / 100)] ?? 1);
}
