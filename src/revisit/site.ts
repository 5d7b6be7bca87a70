import type { Policy, PolicyContext } from './policy.js';
import { sampledGroups } from './sampled-groups.js';

/** Each site is one group. */
export function site(context: PolicyContext): Policy {
  return sampledGroups(context, () => () => []);
}
