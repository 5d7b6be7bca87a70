import { readFileSync, statSync } from 'node:fs';
import { decodeText } from '../model/decode.js';
import { describeFileError, FreshetError } from '../model/errors.js';
import { LIMITS, mebibytes } from '../model/limits.js';

/** Reads a user's file: UTF-8, or UTF-16 with a byte order mark. */
export function readText(path: string): string {
  try {
    if (statSync(path).size > LIMITS.inputFileBytes)
      throw new Error(`it is past the limit of ${mebibytes(LIMITS.inputFileBytes)}`);
    const text = decodeText(readFileSync(path));
    if (text.includes('\0')) throw new Error('it is not plain text; save it as UTF-8 text or CSV');
    return text;
  } catch (error) {
    throw new FreshetError('usage', `Cannot read ${path}: ${describeFileError(error)}.`);
  }
}
