import type { Judged } from '../content/conditions.js';
import { textOf } from '../model/block.js';
import type { Diff } from '../model/change.js';
import type { ChangeRow } from '../store/changes.js';
import type { Tables } from '../store/store.js';

/** A stored change as conditions see it. Its page is read only if a condition asks for it. */
export function judged(
  store: Tables<'pages' | 'versions'>,
  change: ChangeRow & { readonly diff: Diff | null },
): Judged {
  const { url, title, kind, version, diff, movedFrom, movedTo, movedAndEdited } = change;
  const pageText = (): string => {
    const content = store.versions.view(store.pages.find(url)?.id ?? 0, version)?.content;
    return `${content?.title ?? title ?? ''}\n${textOf(content?.blocks ?? [])}`;
  };
  return { kind, diff, isPlainMove: Boolean(movedFrom ?? movedTo) && !movedAndEdited, pageText };
}
