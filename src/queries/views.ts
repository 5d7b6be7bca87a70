import type { Hunk } from '../model/change.js';
import { FreshetError } from '../model/errors.js';
import type { Overrides, Rule } from '../model/rules.js';
import { settingsIn } from '../settings/stored-settings.js';
import { type ChangeQuery, latestChanges } from './changes.js';
import { type Graph, graphOf } from './graph.js';
import { type Overview, overviewOf } from './overview.js';
import { historyOf, type PageHistory } from './page-history.js';
import { listPages, type PageFilter, type PageList } from './page-list.js';
import { ask, findPage, pageWithContent, readDiff, readSearch, readStatus, readWhy } from './queries.js';
import { readQueue } from './queue.js';
import { previewOf, type RulePreview, suggestionsFor } from './rule-advice.js';

/** What the dashboard and the MCP server may ask of a storage. Questions and answers are plain data. */
export const VIEWS = {
  status: readStatus,
  diff: readDiff,
  why: readWhy,
  search: readSearch,
  overview: (storage: string, span: number): Overview => ask(storage, (store) => overviewOf(store, span)),
  pages: (storage: string, filter: PageFilter): PageList => ask(storage, (store) => listPages(store, filter)),
  changes: (storage: string, query: ChangeQuery): ReturnType<typeof latestChanges> =>
    ask(storage, (store) => latestChanges(store, query)),
  queue: readQueue,
  graph: (storage: string, limit: number): Graph => ask(storage, (store) => graphOf(store, limit)),
  page: (storage: string, url: string, version: number | undefined): PageHistory =>
    ask(storage, (store) => {
      const page = findPage(store, url);
      if (!page) throw new FreshetError('failure', `${url} is not in this storage.`);
      if (version !== undefined && !store.versions.get(page.id, version))
        throw new FreshetError('failure', `${page.url} has no version ${version}.`);
      return historyOf(store, page, version);
    }),
  suggestions: (storage: string, url: string, hunk: Hunk): Overrides[] =>
    ask(storage, (store) => suggestionsFor(store, pageWithContent(store, url), hunk, settingsIn(storage).rules)),
  preview: (storage: string, url: string, rule: Rule): RulePreview =>
    ask(storage, (store) => previewOf(store, pageWithContent(store, url), rule, settingsIn(storage).rules)),
};

export type Views = typeof VIEWS;
