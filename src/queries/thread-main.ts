import { parentPort } from 'node:worker_threads';
import { FreshetError, messageOf } from '../model/errors.js';
import type { Answer, Question } from './thread.js';
import { VIEWS } from './views.js';

parentPort?.on('message', async ({ id, name, values }: Question) => {
  let answer: Answer;
  try {
    answer = { id, value: await (VIEWS[name] as (...given: unknown[]) => unknown)(...values) };
  } catch (error) {
    answer = { id, error: messageOf(error), kind: error instanceof FreshetError ? error.kind : undefined };
  }
  parentPort?.postMessage(answer);
});
