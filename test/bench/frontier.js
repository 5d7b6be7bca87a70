// The frontier's rate, memory and stalls at some size and at a tenth of it, each in a process of its own.
// Takes the number of pages, then any strategies.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { STRATEGY_NAMES } from '../../dist/model/choices.js';

const [size = '1000000', ...chosen] = process.argv.slice(2);
const RUN = fileURLToPath(new URL('frontier-run.js', import.meta.url));
const row = (cells) =>
  console.log(
    cells
      .map((cell) => String(cell).padEnd(13))
      .join('')
      .trimEnd(),
  );

function measure(strategy, pages) {
  const figures = JSON.parse(execFileSync(process.execPath, [RUN, strategy, String(pages)], { encoding: 'utf8' }));
  if (figures.pages !== pages) throw new Error(`${strategy} visited ${figures.pages} pages of ${pages}.`);
  return figures;
}

row(['strategy', 'pages', 'links', 'pages/s', 'peak MB', 'stall ms', 'x a tenth', 'restart s']);
for (const strategy of chosen.length > 0 ? chosen : STRATEGY_NAMES) {
  const tenth = measure(strategy, Math.round(size / 10));
  const { pages, links, seconds, megabytes, longestStall, restart } = measure(strategy, Number(size));
  const rounded = [pages / seconds, megabytes, longestStall].map(Math.round);
  row([strategy, pages, links, ...rounded, (seconds / tenth.seconds).toFixed(1), restart.toFixed(1)]);
}
