import { withoutTemplate } from '../content/template.js';
import type { Content } from '../model/block.js';
import type { HostId } from '../model/page.js';
import type { Tables } from '../store/store.js';

/** Leaves out the regions that a host is known to repeat on its pages. `earlier` is the page's latest version. */
export function trimTemplate(store: Tables<'templates'>, host: HostId, content: Content, earlier?: Content): Content {
  const isRepeated = (hash: string): boolean => store.templates.isRepeated(host, hash);
  return withoutTemplate(content, isRepeated, earlier && withoutTemplate(earlier, isRepeated).margins);
}
