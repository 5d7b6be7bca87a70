import type { PolicyName } from '../model/choices.js';
import { adaptive } from './adaptive.js';
import { cluster } from './cluster.js';
import { history } from './history.js';
import { impact } from './impact.js';
import type { Policy, PolicyContext } from './policy.js';
import { site } from './site.js';
import { uniform } from './uniform.js';

export const POLICIES: Record<PolicyName, (context: PolicyContext) => Policy> = {
  adaptive,
  history,
  impact,
  cluster,
  site,
  uniform,
};
