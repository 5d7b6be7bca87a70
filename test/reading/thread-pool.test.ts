import { expect, onTestFinished, test, vi } from 'vitest';
import { NO_RULES } from '../../src/model/rules.js';
import { THREAD_POOL, ThreadPool } from '../../src/reading/thread-pool.js';
import { crawlerOf } from '../support/crawler.js';
import { graph, page, serve } from '../support/serve.js';

const NEVER = new AbortController().signal;
const contentOf = (text) => ({ title: '', blocks: [{ kind: 'paragraph', markdown: text, text }] });
const SMALL = { before: contentOf('one'), after: contentOf('two') };
/** Each pattern backtracks for well under its own limit, and all of them together for minutes. */
const SLOW = {
  rules: { ...NO_RULES, ignoreText: Array(50_000).fill('/(a+)+b/') },
  stored: contentOf('a'.repeat(20)),
  loads: [],
};

test('a slow task holds up no other, and its signal ends it', async () => {
  const stop = new AbortController();
  const slow = THREAD_POOL.run('weighLoads', SLOW, stop.signal);
  for (let task = 0; task < 5; task++) expect((await THREAD_POOL.run('diff', SMALL, NEVER)).size).toBe(1);
  stop.abort(new Error('stopped'));
  await expect(slow).rejects.toThrow('stopped');
});

test('a task past the time limit fails by that name, and the pool goes on', async () => {
  const pool = new ThreadPool(1000);
  await expect(pool.run('weighLoads', SLOW, NEVER)).rejects.toThrow(
    'comparing its content took longer than the limit of 1s',
  );
  // A thread's first difference builds the wordings of relative times, which a busy machine cannot do within this limit.
  const unchanged = { rules: NO_RULES, stored: SMALL.before, loads: [SMALL.before] };
  await expect.poll(() => pool.run('weighLoads', unchanged, NEVER).then(({ verdict }) => verdict)).toBe('same');
});

test('a page that breaks the extractor fails alone, and one that was stored keeps its version', async () => {
  const site = await serve(graph({ '': ['odd', 'plain'], odd: [], plain: [] }));
  const run = THREAD_POOL.run.bind(THREAD_POOL);
  // No real page is known to break it, so the thread is handed a snapshot without a body.
  const spy = vi
    .spyOn(THREAD_POOL, 'run')
    .mockImplementation((name, input, signal) =>
      run(name, input.json?.includes('All about odd') ? { ...input, json: '{}' } : input, signal),
    );
  onTestFinished(() => spy.mockRestore());
  const crawler = crawlerOf(site);
  const reason = expect.stringMatching(/^extracting its content failed: \w/);
  expect((await crawler.crawl()).outcomes).toEqual({ '/': 'new', '/odd': 'error', '/plain': 'new' });
  expect(crawler.pages()['/odd']).toMatchObject({ state: 'failed', reason });

  site.routes['/plain'] = page('odd');
  expect((await crawler.refresh()).outcomes).toEqual({ '/': 'same', '/odd': 'error', '/plain': 'error' });
  expect(crawler.pages()['/plain']).toMatchObject({ state: 'ok', text: 'plain\nAll about plain.', lastError: reason });
});
