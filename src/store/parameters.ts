import type { HostId } from '../model/page.js';
import type { Database } from './database.js';

export interface ParameterEvidence {
  /** Pages that were duplicates with the value asked about. */
  readonly duplicates: number;
  /** How many different values gave duplicates. */
  readonly duplicateValues: number;
  /** Whether any value ever gave a different page. */
  readonly matters: 0 | 1;
}

export class Parameters {
  constructor(private readonly db: Database) {}

  evidence(host: HostId, name: string, value: string): ParameterEvidence {
    return this.db.get(
      `SELECT total(duplicates * (value = ?)) AS duplicates, total(duplicates > 0) AS duplicateValues, coalesce(max(matters), 0) AS matters
       FROM parameters WHERE host_id = ? AND name = ?`,
      value,
      host,
      name,
    ) as ParameterEvidence;
  }

  addDuplicate(host: HostId, name: string, value: string): void {
    this.db.run(
      'INSERT INTO parameters (host_id, name, value, duplicates) VALUES (?, ?, ?, 1) ON CONFLICT DO UPDATE SET duplicates = duplicates + 1',
      host,
      name,
      value,
    );
  }

  markMatters(host: HostId, name: string, value: string): void {
    this.db.run(
      'INSERT INTO parameters (host_id, name, value, matters) VALUES (?, ?, ?, 1) ON CONFLICT DO UPDATE SET matters = 1',
      host,
      name,
      value,
    );
  }
}
