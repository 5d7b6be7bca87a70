import type { StrategyName } from '../model/choices.js';
import { bfs } from './bfs.js';
import { pagerank } from './pagerank.js';
import type { Strategy, StrategyContext } from './strategy.js';

export const STRATEGIES: Record<StrategyName, (context: StrategyContext) => Strategy> = { bfs, pagerank };
