import type { HostId } from '../model/page.js';
import { Repository } from './database.js';

/**
 * - `stamp`: a place in an endpoint's replies that differs at every request, and does not affect the content.
 * - `clock`: a place in a script whose reading of the clock does not affect the content.
 * - `validator`: whether an endpoint's ETags change with its replies.
 * - `template`: what checked renders have shown of the pages with one set of scripts and styles.
 * - `no-route`, `no-revalidate`, `no-parse`: why a shortcut is off, for the host or for a kind of page.
 *
 * A storage may also hold `mask` and `etag` lessons, which rest on weaker proof and are never read.
 */
export type LessonKind = 'stamp' | 'clock' | 'validator' | 'template' | 'no-route' | 'no-revalidate' | 'no-parse';

/** What the shortcuts have learned of each host. */
export class Lessons extends Repository {
  get(host: HostId, kind: LessonKind, name: string, since = 0): string | undefined {
    const sql = 'SELECT value FROM lessons WHERE host_id = ? AND kind = ? AND name = ? AND at >= ?';
    return this.db.value(sql, host, kind, name, since);
  }

  has(host: HostId, kind: LessonKind, name: string): boolean {
    return this.get(host, kind, name) !== undefined;
  }

  all(host: HostId, kind: LessonKind, since: number): { name: string; value: string }[] {
    return this.db.all('SELECT name, value FROM lessons WHERE host_id = ? AND kind = ? AND at >= ?', host, kind, since);
  }

  delete(host: HostId, kind: LessonKind, name: string): void {
    this.db.run('DELETE FROM lessons WHERE host_id = ? AND kind = ? AND name = ?', host, kind, name);
  }

  keepLatest(host: HostId, kind: LessonKind, count: number): void {
    const OF_KIND = 'FROM lessons WHERE host_id = ? AND kind = ?';
    const latest = `SELECT name ${OF_KIND} ORDER BY at DESC LIMIT ?`;
    this.db.run(`DELETE ${OF_KIND} AND name NOT IN (${latest})`, host, kind, host, kind, count);
  }

  set(host: HostId, kind: LessonKind, name: string, now: number, value = ''): void {
    this.db.run('INSERT OR REPLACE INTO lessons VALUES (?, ?, ?, ?, ?)', host, kind, name, value, now);
  }
}
