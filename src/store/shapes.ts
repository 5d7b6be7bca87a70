import type { HostId } from '../model/page.js';
import type { Database } from './database.js';

export interface ShapeEvidence {
  /** How many pages in a row said nothing that the one before had not. */
  readonly repeats: number;
  /** Whether one ever did. */
  readonly hasVaried: 0 | 1;
}

/** What the pages of each URL shape have shown, from which traps are told. */
export class Shapes {
  constructor(private readonly db: Database) {}

  evidence(host: HostId, shape: string): ShapeEvidence | undefined {
    return this.db.get(
      'SELECT repeats, has_varied AS hasVaried FROM shapes WHERE host_id = ? AND shape = ?',
      host,
      shape,
    );
  }

  add(host: HostId, shape: string, gist: string): ShapeEvidence {
    return this.db.all<ShapeEvidence>(
      `INSERT INTO shapes (host_id, shape, gist) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET gist = excluded.gist,
         repeats = iif(gist = excluded.gist, repeats + 1, 0), has_varied = has_varied OR gist != excluded.gist
       RETURNING repeats, has_varied AS hasVaried`,
      host,
      shape,
      gist,
    )[0] as ShapeEvidence;
  }
}
