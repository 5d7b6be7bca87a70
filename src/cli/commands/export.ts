import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { readRecords } from '../../engine/queries.js';
import { describeFileError, FreshetError } from '../../model/errors.js';
import type { CommonFlags } from '../flags.js';
import { jsonLine, printEach } from '../output.js';
import { counted } from '../text/words.js';

interface ExportFlags extends CommonFlags {
  readonly out?: string;
  readonly all?: boolean;
  readonly since?: number;
}

export async function exportCommand({ storage, out, all, since }: ExportFlags): Promise<void> {
  const records = readRecords(storage, { all, since });
  if (out === undefined || out === '-') {
    await printEach(records, jsonLine);
    return;
  }
  // Reading first keeps an earlier export whole when the storage cannot be opened.
  let next = records.next();
  let count = 0;
  function* lines(): Generator<string> {
    for (; !next.done; next = records.next(), count++) yield `${jsonLine(next.value)}\n`;
  }
  try {
    await pipeline(lines, createWriteStream(out));
  } catch (error) {
    throw error instanceof FreshetError
      ? error
      : new FreshetError('failure', `Cannot write ${out}: ${describeFileError(error)}.`);
  }
  process.stderr.write(`Wrote ${counted(count, 'page')} to ${out}.\n`);
}
