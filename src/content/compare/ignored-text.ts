import { createContext, Script } from 'node:vm';
import { FreshetError } from '../../model/errors.js';
import { LIMITS } from '../../model/limits.js';
import { textPattern } from '../../model/rules.js';
import { MASK } from './churn.js';

const CALL = new Script('work()');
let context: { work?: () => string[] } | undefined;

/** A user's pattern can backtrack without end on a page's text, and only a script's timeout can stop it. */
export function maskIgnored(texts: string[], patterns: readonly string[]): string[] {
  return patterns.reduce((masked, pattern) => {
    const expression = textPattern(pattern);
    context ??= createContext({});
    context.work = () => masked.map((text) => text.replace(expression, (found) => found && MASK));
    try {
      return CALL.runInContext(context, { timeout: LIMITS.patternMilliseconds }) as string[];
    } catch {
      const limit = `${LIMITS.patternMilliseconds / 1000} s`;
      throw new FreshetError('failure', `the ignored text "${pattern}" takes longer than the limit of ${limit}`);
    }
  }, texts);
}
