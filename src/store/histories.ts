import type { PageId } from '../model/page.js';
import { type Database, Repository } from './database.js';
import { pack } from './packing.js';
import type { Snapshots } from './snapshots.js';

const VERSION_COLUMNS = 'number, seen_at, extractor, content, is_delta, selectors, size, view_extractor, view';

/** Gives a page that has moved the versions that it had at its old URL. */
export class Histories extends Repository {
  constructor(
    db: Database,
    private readonly snapshots: Snapshots,
  ) {
    super(db);
  }

  /** The heir's own versions are numbered on from the others. The old URL keeps its copy, in case it comes back. */
  inherit(heir: PageId, from: PageId): void {
    const { db } = this;
    const count = db.value<number>('SELECT version FROM pages WHERE id = ?', from);
    for (const table of ['versions', 'version_snapshots']) {
      // In two steps, since a number may not be taken even for a moment.
      db.run(`UPDATE ${table} SET number = -number WHERE page_id = ?`, heir);
      db.run(`UPDATE ${table} SET number = ? - number WHERE page_id = ?`, count, heir);
    }
    db.run('UPDATE changes SET version = version + ? WHERE page_id = ?', count, heir);
    db.run('UPDATE pages SET version = version + ? WHERE id = ?', count, heir);
    db.run(
      `INSERT INTO versions (page_id, ${VERSION_COLUMNS}) SELECT ?, ${VERSION_COLUMNS} FROM versions WHERE page_id = ?`,
      heir,
      from,
    );
    const sql =
      'INSERT INTO version_snapshots SELECT ?, number, is_delta, snapshot FROM version_snapshots WHERE page_id = ?';
    db.run(sql, heir, from);
    // Deltas lead back from the old page's last snapshot, so that one is stored whole.
    const [latest] = this.snapshots.history(from, count);
    if (latest) db.put('version_snapshots', { pageId: heir, number: count, isDelta: 0, snapshot: pack(latest[1]()) });
  }
}
