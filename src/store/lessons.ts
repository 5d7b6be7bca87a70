import type { HostId } from '../model/page.js';
import { Repository } from './database.js';

/**
 * - `stamp`: a place in an endpoint's replies that differs at every request, and does not affect the content.
 * - `clock`: a place in a script whose reading of the clock does not affect the content.
 * - `validator`: whether an endpoint's ETags change with its replies.
 * - `no-route`, `no-revalidate`, `no-parse`: why a shortcut is off, for the host or for a kind of page.
 *
 * A storage may also hold `mask` and `etag` lessons, which rest on weaker proof and are never read.
 */
export type LessonKind = 'stamp' | 'clock' | 'validator' | 'no-route' | 'no-revalidate' | 'no-parse';

/** What the shortcuts have learned of each host. */
export class Lessons extends Repository {
  get(host: HostId, kind: LessonKind, name: string, since = 0): string | undefined {
    const sql = 'SELECT value FROM lessons WHERE host_id = ? AND kind = ? AND name = ? AND at >= ?';
    return this.db.value(sql, host, kind, name, since);
  }

  has(host: HostId, kind: LessonKind, name: string): boolean {
    return this.get(host, kind, name) !== undefined;
  }

  set(host: HostId, kind: LessonKind, name: string, now: number, value = ''): void {
    this.db.run('INSERT OR REPLACE INTO lessons VALUES (?, ?, ?, ?, ?)', host, kind, name, value, now);
  }
}
