import type { StrategyName } from '../model/choices.js';
import { bfs } from './bfs.js';
import { dfs } from './dfs.js';
import { largeSites } from './large-sites.js';
import { opic } from './opic.js';
import { pagerank } from './pagerank.js';
import type { BuiltInStrategy, StrategyContext, Tuning } from './strategy.js';
import { topic } from './topic.js';

export const STRATEGIES: Record<StrategyName, (context: StrategyContext, tuning?: Tuning) => BuiltInStrategy> = {
  bfs,
  dfs,
  pagerank,
  opic,
  'large-sites': largeSites,
  topic,
};
