// The work that runs on the pool's threads. Each task is a pure function of plain data.

import type { FileToRead, ReadFile } from './documents/read-document.js';

export * from './compare-tasks.js';
export * from './extract-tasks.js';
export * from './history-tasks.js';

type ParseTasks = typeof import('./parse/parse-tasks.js');

/** The parsers take a while to load, and a crawl may never need them. */
const lazily =
  <Name extends keyof ParseTasks>(name: Name) =>
  async (input: Parameters<ParseTasks[Name]>[0]): Promise<ReturnType<ParseTasks[Name]>> =>
    (await import('./parse/parse-tasks.js'))[name](input as never) as ReturnType<ParseTasks[Name]>;

export const readDocument = async (file: FileToRead): Promise<ReadFile> =>
  (await import('./documents/read-document.js')).readDocument(file);

export const parsePage = lazily('parsePage');
export const studyRender = lazily('studyRender');
