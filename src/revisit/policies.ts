import type { PolicyName } from '../model/choices.js';
import { history } from './history.js';
import type { Policy, PolicyContext } from './policy.js';
import { uniform } from './uniform.js';

export const POLICIES: Record<PolicyName, (context: PolicyContext) => Policy> = { history, uniform };
