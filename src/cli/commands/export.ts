import type { ExportFormat } from '../../model/choices.js';
import { counted } from '../../model/counted.js';
import { FreshetError } from '../../model/errors.js';
import { oneLine } from '../../model/printable.js';
import { exportPages } from '../../queries/export.js';
import type { CommonFlags } from '../flags.js';

interface ExportFlags extends CommonFlags {
  readonly format: ExportFormat;
  readonly out?: string;
  readonly all?: boolean;
  readonly since?: number;
  readonly chunks?: boolean;
}

export async function exportCommand({ storage, json, out = '-', ...options }: ExportFlags): Promise<void> {
  if (json && out === '-' && options.format !== 'jsonl')
    throw new FreshetError(
      'usage',
      `With --json, ${options.format} cannot go to standard output; name a path with --out.`,
    );
  const { written, unchanged, removed } = await exportPages(storage, {
    ...options,
    to: out === '-' ? process.stdout : out,
  });
  if (out === '-') return;
  const rest = unchanged || removed ? `; ${unchanged} unchanged, ${removed} removed` : '';
  process.stderr.write(
    `${oneLine(`Wrote ${counted(written, options.chunks ? 'chunk' : 'page')} to ${out}${rest}.`)}\n`,
  );
}
