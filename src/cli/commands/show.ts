import { jsonLine, oneLine, printable } from '../../model/printable.js';
import { readVersion } from '../../queries/queries.js';
import type { CommonFlags } from '../flags.js';
import { print } from '../output.js';

export function showCommand(url: string, { storage, json, version }: CommonFlags & { version?: number }): void {
  const page = readVersion(storage, url, version);
  if (page.state !== 'ok')
    process.stderr.write(
      `${oneLine(`This page is now ${page.state} (${page.reason}); this is version ${page.version}.`)}\n`,
    );
  print(json ? jsonLine(page) : printable(page.markdown ?? ''));
}
