import { kMeans, nearest } from './k-means.js';
import type { Policy, PolicyContext } from './policy.js';
import { sampledGroups } from './sampled-groups.js';

const MOST_CLUSTERS = 24;

/** Clusters pages by their features and by how they change. A page with no history is placed by its features alone. */
export function cluster(context: PolicyContext): Policy {
  return sampledGroups(context, (pages, space) => {
    const countFor = ({ length }: readonly unknown[]): number =>
      Math.min(MOST_CLUSTERS, Math.ceil(Math.sqrt(length / 3)));
    const still = pages.map(({ features }) => space.still(features));
    const moving = pages.map(({ features }) => space.moving(features)).filter((point) => point !== undefined);
    const [byLooks, byMotion] = [kMeans(still, countFor(still)), kMeans(moving, countFor(moving))];
    return ({ features }) => {
      const point = byMotion.length > 0 && space.moving(features);
      const alike = { name: `cluster ${nearest(space.still(features), byLooks) + 1} of ${byLooks.length}, by looks` };
      return point
        ? [
            {
              name: `cluster ${nearest(point, byMotion) + 1} of ${byMotion.length}, by looks and motion`,
              isByMotion: true,
            },
            alike,
          ]
        : [alike];
    };
  });
}
