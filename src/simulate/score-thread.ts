import { parentPort, workerData } from 'node:worker_threads';
import { scorePolicy } from './policy-score.js';

parentPort?.postMessage(scorePolicy(workerData.trace, workerData.setup));
