import type { Noise } from '../model/change.js';
import type { PageId } from '../model/page.js';
import type { Snapshot } from '../model/snapshot.js';
import { Repository } from './database.js';
import { unpack } from './packing.js';

interface PackedPage {
  readonly packedSnapshot: Uint8Array;
  readonly pageHash: string;
}

/** One snapshot for each page that has a version, with what visits have learned of that version. */
export class Snapshots extends Repository {
  get(page: PageId): Snapshot {
    return unpack(this.packed(page));
  }

  packed(page: PageId): Uint8Array {
    return this.db.value('SELECT snapshot FROM snapshots WHERE page_id = ?', page);
  }

  /** For a new version. */
  set(page: PageId, { packedSnapshot, pageHash }: PackedPage, noise: Noise): void {
    this.db.put('snapshots', { pageId: page, noise: JSON.stringify(noise), pageHash, snapshot: packedSnapshot });
  }

  /** For a page whose content is the same, while its navigation or ads may have changed. Writes nothing if the hash is the same. */
  replace(page: PageId, { packedSnapshot, pageHash }: PackedPage): void {
    if (this.db.value('SELECT page_hash FROM snapshots WHERE page_id = ?', page) === pageHash) return;
    this.db.run('UPDATE snapshots SET page_hash = ?, snapshot = ? WHERE page_id = ?', pageHash, packedSnapshot, page);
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

  /** Notes the requests that failed while the page still showed its latest version. */
  setHarmlessFaults(page: PageId, { failedInputs }: Snapshot): void {
    if (failedInputs.length === 0) return;
    const sql = 'UPDATE snapshots SET harmless_faults = ?1 WHERE page_id = ?2 AND harmless_faults != ?1';
    this.db.run(sql, JSON.stringify(failedInputs.map(({ endpoint }) => endpoint).sort()), page);
  }
}
