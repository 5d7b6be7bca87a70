import type { HostId, PageId } from '../model/page.js';
import { Repository } from './database.js';

/** The pages of one list or thread share a headline, and so count once. */
const HEADLINES_TO_REPEAT = 3;

/** Which template candidates a site repeats. That is never unlearned, since an old version may still hold the region. */
export class Templates extends Repository {
  isRepeated(host: HostId, hash: string): boolean {
    return this.db.has('SELECT 1 FROM repeated_margins WHERE host_id = ? AND hash = ?', host, hash);
  }

  /** Replaces a page's candidates. Returns the other pages that have one which is repeated only now. */
  set(page: PageId, host: HostId, headline: string, hashes: readonly string[]): PageId[] {
    const stored = this.db.column<string>('SELECT hash FROM margins WHERE page_id = ?', page);
    for (const hash of stored) {
      if (!hashes.includes(hash)) this.db.run('DELETE FROM margins WHERE page_id = ? AND hash = ?', page, hash);
    }
    const fresh = [...new Set(hashes)].filter((hash) => !stored.includes(hash) && !this.isRepeated(host, hash));
    const others = new Set(fresh.flatMap((hash) => this.#add(page, host, headline, hash)));
    others.delete(page);
    return [...others];
  }

  /** Returns the pages that have the candidate, if it is repeated with this one. */
  #add(page: PageId, host: HostId, headline: string, hash: string): PageId[] {
    const THIS_CANDIDATE = 'FROM margins WHERE host_id = ? AND hash = ?';
    this.db.put('margins', { pageId: page, hash, hostId: host, headline });
    if (this.db.value<number>(`SELECT count(DISTINCT headline) ${THIS_CANDIDATE}`, host, hash) < HEADLINES_TO_REPEAT)
      return [];
    const pages = this.db.column<PageId>(`SELECT page_id ${THIS_CANDIDATE}`, host, hash);
    this.db.run(`DELETE ${THIS_CANDIDATE}`, host, hash);
    this.db.put('repeated_margins', { hostId: host, hash });
    return pages;
  }
}
