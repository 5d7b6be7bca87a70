import type { Diff, Ignored } from '../model/change.js';
import type { SourceFile } from '../model/document.js';
import { type ChangeKind, fileReason, hasContent, isPresent, type Outcome } from '../model/page.js';
import type { PageFields, PageRow } from '../store/pages.js';
import type { Extracted } from '../visit/results.js';

/** What a visit does to a page. */
export interface PageUpdate {
  readonly outcome: Outcome;
  readonly fields: Partial<PageFields>;
  readonly change?: ChangeKind | undefined;
  readonly diff?: Diff | undefined;
  readonly ignored?: Ignored | undefined;
  /** How far the change moved the search results, if that was measured. */
  readonly impact?: number | undefined;
}

/** Clears the fields that explained a page's earlier state. */
export const CLEAN = { skipReason: null, detail: null, lastError: null, sameAs: null } as const;

/** There is no content at the page's URL, which is a removal if there used to be. */
export function absent(page: PageRow, fields: Partial<PageFields>): PageUpdate {
  const wasThere = isPresent(page.state);
  return {
    outcome: wasThere ? 'removed' : 'same',
    change: wasThere ? 'removed' : undefined,
    fields: { ...CLEAN, ...fields },
  };
}

/** A page that was stored before keeps its state and its version. */
export function failed(page: PageRow, reason: string, status?: number): PageUpdate {
  const isFirstVisit = page.state === 'queued' || page.state === 'failed';
  return {
    outcome: 'error',
    fields: isFirstVisit
      ? { ...CLEAN, state: 'failed', detail: reason, httpStatus: status ?? null }
      : { lastError: reason },
  };
}

/** For a load that ended at the page's own URL, with something other than content. */
export function withoutContent(page: PageRow, extracted: Exclude<Extracted, { kind: 'content' }>): PageUpdate {
  switch (extracted.kind) {
    case 'noindex':
      return absent(page, { state: 'skipped', skipReason: extracted.isSignInForm ? 'sign-in' : 'noindex' });
    case 'redirect':
      return failed(page, 'redirect loop', extracted.status);
    case 'gone': {
      const update = absent(page, { state: 'gone', detail: extracted.reason });
      return page.state === 'queued' ? { ...update, outcome: 'error' } : update;
    }
    case 'file': {
      const {
        mediaType,
        fingerprint,
        whyUnread = page.version > 0 ? 'it holds none that can be read' : undefined,
      } = extracted;
      // The text that was read from these very bytes still holds.
      if (hasContent(page) && page.fingerprint === fingerprint) return { outcome: 'same', fields: { lastError: null } };
      return byHash(page, fileFields(mediaType, fingerprint, whyUnread));
    }
  }
}

/** Takes what a document's version would do to a page, and keeps the page a `file`. */
export function asDocument(page: PageRow, { mediaType, hash }: SourceFile, update: PageUpdate): PageUpdate {
  const fields = { ...update.fields, ...fileFields(mediaType, hash), hasText: 1 } as const;
  if (page.state === 'ok') return absent(page, fields);
  if (page.state !== 'file' || page.hasText) return { ...update, fields };
  // Only its hash was known, so that alone tells whether it has changed.
  const known = byHash(page, fields);
  return known.change ? { ...known, diff: update.diff } : known;
}

function fileFields(mediaType: string, fingerprint: string, whyUnread?: string): Partial<PageFields> {
  const detail = fileReason(mediaType, whyUnread);
  return { ...CLEAN, state: 'file', detail, fingerprint, contentType: mediaType, hasText: 0 };
}

function byHash(page: PageRow, fields: Partial<PageFields>): PageUpdate {
  if (page.state === 'ok') return absent(page, fields);
  if (page.state !== 'file') return { outcome: 'new', change: 'added', fields };
  return page.fingerprint === fields.fingerprint
    ? { outcome: 'same', fields }
    : { outcome: 'changed', change: 'changed', fields };
}
