import type { VNode } from 'preact';
import { useAnswer } from '../api.js';
import { filterBy } from '../location.js';
import { Choice } from './cells.js';

/** Narrows a screen to one watch. A lone watch needs no menu. */
export function WatchChoice({ watch }: { watch: string | undefined }): VNode | null {
  const names = useAnswer('watches/names').value?.names ?? [];
  if (names.length < 2 && !watch) return null;
  const sorted = [...new Set([...names, watch || []].flat())].sort(new Intl.Collator('en', { numeric: true }).compare);
  const options = ['', ...sorted].map((name) => [name, name || 'All'] as const);
  return <Choice label="Watch" value={watch} options={options} onChoose={(name) => filterBy({ watch: name })} />;
}
