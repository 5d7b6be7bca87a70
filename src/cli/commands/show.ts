import { isCurrent } from '../../model/page.js';
import { jsonLine, printable } from '../../model/printable.js';
import { readVersion } from '../../queries/queries.js';
import type { CommonFlags } from '../arguments.js';
import { log, print } from '../output.js';

export function run(url: string, { storage, json, version }: CommonFlags & { version?: number }): void {
  const page = readVersion(storage, url, version);
  if (!isCurrent(page)) log(`This page is now ${page.state} (${page.reason}); this is version ${page.version}.`);
  print(json ? jsonLine(page) : printable(page.markdown ?? ''));
}
