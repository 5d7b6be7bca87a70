import { counted } from '../../model/counted.js';
import { FreshetError } from '../../model/errors.js';
import { documentsLeftOut, type ExportOptions, exportPages } from '../../queries/export.js';
import type { CommonFlags } from '../arguments.js';
import { log } from '../output.js';

type ExportFlags = CommonFlags & Omit<ExportOptions, 'to'> & { readonly out?: string };

export async function run({ storage, json, out = '-', ...options }: ExportFlags): Promise<void> {
  if (json && out === '-' && options.format !== 'jsonl')
    throw new FreshetError(
      'usage',
      `With --json, ${options.format} cannot go to standard output; name a path with --out.`,
    );
  const to = out === '-' ? process.stdout : out;
  const { written, unchanged, removed, beside = [] } = await exportPages(storage, { ...options, to });
  if (out === '-') return;
  const rest = unchanged || removed ? `; ${unchanged} unchanged, ${removed} removed` : '';
  log(`Wrote ${counted(written, options.chunks ? 'chunk' : 'page')} to ${out}${rest}.`);
  const documents = documentsLeftOut(storage, options);
  if (documents > 0) log(`Left out ${counted(documents, 'document')}, which --files would add.`);
  if (beside.length > 0)
    log(
      `A sitemap may list only one host, so ${counted(beside.length, 'other host')} got a file beside it, such as ${beside[0]}.`,
    );
}
