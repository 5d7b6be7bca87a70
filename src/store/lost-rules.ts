import type { PageId } from '../model/page.js';
import type { LostRule } from '../model/rules.js';
import type { HoldersId } from '../model/watch.js';
import { Repository } from './database.js';
import { WITH_CONTENT } from './pages.js';

export interface LostRuleRow extends LostRule {
  readonly url: string;
  readonly holders: HoldersId;
  readonly since: number;
}

/** The selectors and patterns that have lost their place, page by page. */
export class LostRules extends Repository {
  of(page: PageId): (LostRule & Pick<LostRuleRow, 'since'>)[] {
    return this.db.all('SELECT field, value, held, holds, since FROM lost_rules WHERE page_id = ?', page);
  }

  /** Replaces a page's list. One that was lost already keeps its time. */
  set(page: PageId, lost: readonly LostRule[], now: number): void {
    const known = this.of(page);
    if (known.length > 0) this.db.run('DELETE FROM lost_rules WHERE page_id = ?', page);
    for (const { field, value, held, holds } of lost) {
      const since = known.find((old) => old.field === field && old.value === value)?.since ?? now;
      this.db.put('lost_rules', { pageId: page, field, value, held, holds, since });
    }
  }

  /** Those of stored pages, oldest first. */
  all(): Iterable<LostRuleRow> {
    return this.db.iterate(`SELECT url, holders, field, value, held, holds, since
      FROM lost_rules CROSS JOIN pages ON pages.id = page_id WHERE ${WITH_CONTENT} ORDER BY since, page_id`);
  }
}
