import type { Noise } from '../model/change.js';
import type { PageId } from '../model/page.js';
import type { LightSnapshot, Snapshot } from '../model/snapshot.js';
import { Repository } from './database.js';
import { patched, type Revision, unrolled } from './deltas.js';
import { unpack, unpackJson } from './packing.js';

/** The latest snapshot that read exactly as a page's latest version. Loads are compared with it. */
export interface BaselineSnapshot {
  readonly packed: Uint8Array;
  /** As in `Snapshot`. */
  readonly capture: number;
  /** The key of the rules under which it did. Null in a row of format 1. */
  readonly rules: string | null;
  /** The selector that its load waited for. */
  readonly waitFor: string | null;
  /** The `stepsKey` of the steps that its load ran. */
  readonly steps: string | null;
}

/** What is stored of the snapshots of a page's latest version. */
export interface LatestSnapshots extends BaselineSnapshot {
  /** The one that the version was first read from, unless that is the baseline. */
  readonly original: Revision | undefined;
  /** A delta against the baseline, if a later load differed from it by noise or by too little. */
  readonly lastSeen: Uint8Array | null;
}

type Keys = Pick<BaselineSnapshot, 'capture' | 'rules'> & { readonly extractor: string };

const REVISIONS = 'SELECT number, is_delta AS isDelta, snapshot AS data FROM version_snapshots WHERE page_id = ?';

/** The snapshots of each page that has a version, with what visits have learned of that version. */
export class Snapshots extends Repository {
  /** The baseline. */
  get(page: PageId): Snapshot {
    return unpack(this.#packed(page));
  }

  /** The page as its latest load showed it. */
  lastSeen(page: PageId): Snapshot {
    const sql = 'SELECT snapshot, last_seen AS delta FROM snapshots WHERE page_id = ?';
    const { snapshot, delta } = this.db.get(sql, page) as { snapshot: Uint8Array; delta: Uint8Array | null };
    return delta ? JSON.parse(patched(unpackJson(snapshot), delta)) : unpack(snapshot);
  }

  latest(page: PageId, version: number): LatestSnapshots {
    const sql = `SELECT snapshot AS packed, capture, rules, wait_for AS waitFor, steps, last_seen AS lastSeen
      FROM snapshots WHERE page_id = ?`;
    const original = this.db.get<Revision>(`${REVISIONS} AND number = ?`, page, version);
    return { ...(this.db.get(sql, page) as Omit<LatestSnapshots, 'original'>), original };
  }

  /** What a page's baseline and the view of its latest version were made by. */
  keys(page: PageId, version: number): Keys {
    const sql = `SELECT capture, rules, coalesce(view_extractor, extractor) AS extractor
      FROM snapshots JOIN versions USING (page_id) WHERE page_id = ? AND number = ?`;
    return this.db.get(sql, page, version) as Keys;
  }

  /** The snapshot of each version that has one, newest first. */
  *history(page: PageId, latest: number): Generator<[version: number, read: () => Snapshot]> {
    const kept = this.db.all<Revision & { number: number }>(`${REVISIONS} ORDER BY number DESC`, page);
    const baseline = { number: kept[0]?.number === latest ? 0 : latest, isDelta: 0, data: this.#packed(page) };
    for (const [{ number }, json] of unrolled([baseline, ...kept]))
      if (number > 0) yield [number, () => JSON.parse(json()) as Snapshot];
  }

  /** Starts a page's history, or starts it again when its first version is corrected. */
  start(page: PageId, { packed, ...rest }: BaselineSnapshot): void {
    const noise: Noise = { unsteady: [] };
    this.db.run('DELETE FROM version_snapshots WHERE page_id = ?', page);
    // Nothing reads the page's hash, but format 1 requires one.
    const row = { pageId: page, pageHash: '', snapshot: packed, ...rest };
    this.db.put('snapshots', { ...row, noise: JSON.stringify(noise) });
  }

  /** Replaces the baseline, unless it is the same. `original` is the snapshot of `version`, which was the latest under the old baseline. */
  advance(page: PageId, baseline: BaselineSnapshot, version: number, original?: Revision): void {
    const { packed, capture, rules, waitFor, steps } = baseline;
    const sql = `UPDATE snapshots SET snapshot = ?1, capture = ?2, rules = ?3, wait_for = ?4, steps = ?6, last_seen = NULL
      WHERE page_id = ?5 AND (snapshot, rules, wait_for, steps, last_seen) IS NOT (?1, ?3, ?4, ?6, NULL)`;
    this.db.run(sql, packed, capture, rules, waitFor, page, steps);
    if (original)
      this.db.put('version_snapshots', {
        pageId: page,
        number: version,
        isDelta: original.isDelta,
        snapshot: original.data,
      });
  }

  setLastSeen(page: PageId, delta: Uint8Array): void {
    this.db.run('UPDATE snapshots SET last_seen = ? WHERE page_id = ?', delta, page);
  }

  noise(page: PageId): Noise {
    return this.db.json('SELECT noise FROM snapshots WHERE page_id = ?', page);
  }

  setNoise(page: PageId, noise: Noise): void {
    this.db.run('UPDATE snapshots SET noise = ?1 WHERE page_id = ?2 AND noise != ?1', JSON.stringify(noise), page);
  }

  harmlessFaults(page: PageId): string[] {
    return this.db.json('SELECT harmless_faults FROM snapshots WHERE page_id = ?', page);
  }

  forgetHarmlessFaults(page: PageId): void {
    this.db.run("UPDATE snapshots SET harmless_faults = '[]' WHERE page_id = ? AND harmless_faults != '[]'", page);
  }

  /** Notes the requests that failed while the page still showed its latest version. */
  setHarmlessFaults(page: PageId, { failedInputs }: LightSnapshot): void {
    if (failedInputs.length === 0) return;
    const sql = 'UPDATE snapshots SET harmless_faults = ?1 WHERE page_id = ?2 AND harmless_faults != ?1';
    this.db.run(sql, JSON.stringify(failedInputs.map(({ endpoint }) => endpoint).sort()), page);
  }

  #packed(page: PageId): Uint8Array {
    return this.db.value('SELECT snapshot FROM snapshots WHERE page_id = ?', page);
  }
}
