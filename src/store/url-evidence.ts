import type { HostId } from '../model/page.js';
import { Repository } from './database.js';

export interface ParameterEvidence {
  /** Pages that were duplicates with the value asked about. */
  readonly duplicates: number;
  /** How many different values gave duplicates. */
  readonly duplicateValues: number;
  /** Whether any value ever gave a different page. */
  readonly matters: 0 | 1;
}

export class Parameters extends Repository {
  evidence(host: HostId, name: string, value: string): ParameterEvidence {
    const sql = `SELECT total(duplicates * (value = ?)) AS duplicates, total(duplicates > 0) AS duplicateValues,
      coalesce(max(matters), 0) AS matters FROM parameters WHERE host_id = ? AND name = ?`;
    return this.db.get(sql, value, host, name) as ParameterEvidence;
  }

  addDuplicate(host: HostId, name: string, value: string): void {
    this.db.put('parameters', { hostId: host, name, value, duplicates: 1 }, 'duplicates = duplicates + 1');
  }

  markMatters(host: HostId, name: string, value: string): void {
    this.db.put('parameters', { hostId: host, name, value, matters: 1 }, 'matters = 1');
  }
}

export interface ShapeEvidence {
  /** How many pages in a row repeated the content of earlier ones. */
  readonly repeats: number;
  /** Whether a later page ever had new content. */
  readonly hasVaried: 0 | 1;
}

/** Enough for a hundred content hashes. */
const GISTS_LENGTH = 1000;

/** Whether the pages of each URL shape repeat their content, which is the sign of a trap. */
export class Shapes extends Repository {
  evidence(host: HostId, shape: string): ShapeEvidence | undefined {
    const sql = 'SELECT repeats, has_varied AS hasVaried FROM shapes WHERE host_id = ? AND shape = ?';
    return this.db.get(sql, host, shape);
  }

  add(host: HostId, shape: string, gist: string): ShapeEvidence {
    const sql = `INSERT INTO shapes (host_id, shape, gists) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET
         gists = iif(instr(gists, ?3), gists, substr(?3 || ' ' || gists, 1, ${GISTS_LENGTH})),
         repeats = iif(instr(gists, ?3), repeats + 1, 0), has_varied = has_varied OR NOT instr(gists, ?3)
       RETURNING repeats, has_varied AS hasVaried`;
    return this.db.all(sql, host, shape, gist.slice(0, 9))[0] as ShapeEvidence;
  }
}
