import type { HostId } from '../model/page.js';
import type { Database } from './database.js';

export interface ShapeEvidence {
  /** How many pages in a row repeated the content of earlier ones. */
  readonly repeats: number;
  /** Whether a later page ever had new content. */
  readonly hasVaried: 0 | 1;
}

/** Enough for a hundred content hashes. */
const GISTS_LENGTH = 1000;

/** Whether the pages of each URL shape repeat their content, which is the sign of a trap. */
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
      `INSERT INTO shapes (host_id, shape, gists) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET
         gists = iif(instr(gists, ?3), gists, substr(?3 || ' ' || gists, 1, ${GISTS_LENGTH})),
         repeats = iif(instr(gists, ?3), repeats + 1, 0), has_varied = has_varied OR NOT instr(gists, ?3)
       RETURNING repeats, has_varied AS hasVaried`,
      host,
      shape,
      gist.slice(0, 9),
    )[0] as ShapeEvidence;
  }
}
