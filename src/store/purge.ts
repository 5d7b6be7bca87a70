import type { PageId } from '../model/page.js';
import type { HoldersId } from '../model/watch.js';
import { Repository } from './database.js';
import { among } from './holders.js';

/** What goes with a watch that is deleted. */
export interface Dropped {
  /** Those that have had content. */
  readonly pages: number;
  readonly versions: number;
}

const LISTED = '(SELECT value FROM json_each(?1))';

/** Deletes pages with all that is stored of them. */
export class Purge extends Repository {
  count(sets: readonly HoldersId[]): Dropped {
    const [isHeld, held] = among(sets);
    const sql = `SELECT count(*) FILTER (WHERE changed_at NOT NULL) AS pages,
      total((SELECT count(*) FROM versions WHERE page_id = pages.id)) AS versions FROM pages WHERE ${isHeld}`;
    return this.db.get(sql, held) as Dropped;
  }

  /**
   * Takes pages that no watch holds. The URLs that only they linked to go with them.
   * A page that another still links to stays as a bare URL, like any link out of the scope.
   */
  drop(pages: readonly PageId[]): void {
    const { db } = this;
    const list = JSON.stringify(pages);
    const targets = db.value<string>(
      `SELECT json_group_array(id) FROM pages WHERE holders = 0 AND id IN
        (SELECT target.value FROM links, json_each(targets) AS target WHERE page_id IN ${LISTED} UNION SELECT value FROM json_each(?1))
        AND (visit_order IS NULL OR id IN ${LISTED})`,
      list,
    );
    db.run(`DELETE FROM search WHERE rowid IN ${LISTED}`, list);
    for (const table of this.#tablesWith('page_id')) db.run(`DELETE FROM ${table} WHERE page_id IN ${LISTED}`, targets);
    db.run(`DELETE FROM excerpts WHERE url IN (SELECT url FROM pages WHERE id IN ${LISTED})`, list);
    db.run(
      `UPDATE pages SET state = 'skipped', skip_reason = 'out-of-scope', detail = NULL, same_as = NULL, http_status = NULL,
        title = NULL, version = 0, fingerprint = NULL, visit_order = NULL, visited_at = NULL, checked_at = NULL,
        changed_at = NULL WHERE id IN ${LISTED}`,
      list,
    );
    const unlinked = db.value<string>(
      `SELECT json_group_array(value) FROM (SELECT value FROM json_each(?1)
        EXCEPT SELECT target.value FROM links, json_each(targets) AS target EXCEPT SELECT same_as FROM pages)`,
      targets,
    );
    db.run(`UPDATE pages SET found_on = NULL WHERE found_on IN ${LISTED}`, unlinked);
    this.#deleteRows(unlinked);
    this.#dropLeftovers();
  }

  /** Without these indexes, SQLite would check the foreign keys by a pass over every page for each one deleted. */
  #deleteRows(list: string): void {
    const columns = ['found_on', 'same_as'];
    for (const column of columns) this.db.run(`CREATE INDEX purge_${column} ON pages (${column})`);
    this.db.run(`DELETE FROM pages WHERE id IN ${LISTED}`, list);
    for (const column of columns) this.db.run(`DROP INDEX purge_${column}`);
  }

  /** What was learned of the hosts that no watch is on and that have no visited page. */
  #dropLeftovers(): void {
    const unused = this.db.value<string>(
      `SELECT json_group_array(id) FROM (SELECT id FROM hosts EXCEPT SELECT host_id FROM watch_hosts
        EXCEPT SELECT host_id FROM pages WHERE visit_order NOT NULL EXCEPT SELECT host_id FROM sweeps JOIN sources ON sources.id = source_id)`,
    );
    for (const table of this.#tablesWith('host_id').filter((name) => name !== 'pages'))
      this.db.run(`DELETE FROM ${table} WHERE host_id IN ${LISTED}`, unused);
  }

  /** Read from the schema, so that a table added later is not forgotten. */
  #tablesWith(column: string): string[] {
    const sql = `SELECT tables.name FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
      WHERE tables.type = 'table' AND columns.name = ?`;
    return this.db.column(sql, column);
  }
}
