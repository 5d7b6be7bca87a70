import { familyOf } from '../revisit/family.js';
import type { Tables } from '../store/store.js';

/** Where more URLs than this could belong to a group, its size is estimated from a sample. */
const MOST_READ = 2000;

/** Names the narrowest group of `familyOf` in which a page has a watched neighbour, with its size. */
export function familyText(store: Tables<'hosts' | 'schedule'>, url: string): string | undefined {
  const groups = familyOf(url);
  for (const [index, group] of [...groups.entries()].reverse()) {
    // A hash route's group is no prefix of its URL.
    const start = url.includes('#') ? `${new URL(url).host}/` : group.replace(/\/?\*?$/, '');
    const starts = index === 0 ? store.hosts.namesOn(group).map((host) => `${host}/`) : [start];
    const prefixes = starts.flatMap((each) => [`http://${each}`, `https://${each}`]);
    const { urls, stride } = store.schedule.sampleUrls(prefixes, MOST_READ);
    const size = stride * urls.filter((other) => familyOf(other).includes(group)).length;
    if (size > 1) return `${group}, of ${stride > 1 ? 'about ' : ''}${size} pages`;
  }
  return undefined;
}
