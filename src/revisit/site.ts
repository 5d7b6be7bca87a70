import { familyOf } from './family.js';
import type { Policy, PolicyContext } from './policy.js';
import { type Described, sampledGroups } from './sampled-groups.js';

/** Each site is one group. */
export function site(context: PolicyContext): Policy {
  const namesOf = ({ page }: Described): string[] => familyOf(context.urlOf(page)).slice(0, 1);
  return sampledGroups(context, () => namesOf);
}
