import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { LIMITS } from '../model/limits.js';
import { replaceFile } from './files.js';
import { whileEditing } from './writer-lock.js';

const MARKS = z.object({
  /** Every change up to this time has been read. */
  until: z.number(),
  /** The same, for the changes of one watch. */
  watches: z.array(z.tuple([z.string(), z.number()])),
  /** Later changes that were read one by one, each as its time and its page's URL. */
  changes: z.array(z.tuple([z.number(), z.string()])),
});

export type ReadMarks = z.infer<typeof MARKS>;

/** Which changes a person has read. It is a file rather than a table, because only a run may write to the database. */
export class ReadMarksFile {
  readonly #path: string;

  constructor(private readonly folder: string) {
    this.#path = join(folder, 'read.json');
  }

  /** Without a sound file, nothing has been read. */
  read(): ReadMarks {
    try {
      return MARKS.parse(JSON.parse(readFileSync(this.#path, 'utf8')));
    } catch {
      return { until: 0, watches: [], changes: [] };
    }
  }

  /** Marks are only ever added. Those that a wider one covers are dropped. */
  add(more: Partial<ReadMarks>): void {
    whileEditing(this.folder, () => {
      const known = this.read();
      const until = Math.max(known.until, more.until ?? 0);
      const watches = [...known.watches, ...(more.watches ?? [])].filter(([, time]) => time > until);
      const changes = [...known.changes, ...(more.changes ?? [])].filter(([time]) => time > until);
      const marks: ReadMarks = {
        until,
        watches: [...new Map(watches.sort(([, one], [, other]) => one - other))],
        changes: [...new Map(changes.map((change) => [change.join(' '), change])).values()].slice(-LIMITS.readMarks),
      };
      replaceFile(this.#path, JSON.stringify(marks));
    });
  }
}
