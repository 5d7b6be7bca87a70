import { type DemoEvent, type DemoOptions, makeDemoStorage, runDemo } from '../../demo/demo.js';
import { formatDuration } from '../../model/duration.js';
import { INTERRUPTED, interruptSignal } from '../interrupt.js';
import { paint, print } from '../output.js';
import { Reporter } from '../reporter.js';
import { type ServeFlags, whileServing } from '../serving.js';
import { visitsText } from '../text/summary-text.js';
import { commandLine, table } from '../text/words.js';

type DemoFlags = Partial<Pick<DemoOptions, 'storage' | 'headed' | 'browser'>> & ServeFlags & { json?: boolean };

export async function run({ json = false, serve, host, port, token, ...options }: DemoFlags): Promise<void> {
  const say = json ? (line: string): void => void process.stderr.write(`${line}\n`) : print;
  const reporter = new Reporter(json);
  const onEvent = (event: DemoEvent): void => {
    if (event.type === 'step') {
      say(`\n${paint('bold', event.title)}\n${paint('dim', event.detail)}`);
    } else {
      reporter.onEvent(event);
      if (event.type === 'summary') say(visitsText(event));
    }
  };
  const storage = makeDemoStorage(options.storage);
  const result = await whileServing({ storage, serve, host, port, token }, () =>
    runDemo({ ...options, storage, keepsWatching: serve, signal: interruptSignal(), onEvent }),
  ).finally(() => reporter.end());
  if (!result) {
    process.exitCode = INTERRUPTED;
    return;
  }

  const { estimates, exampleUrl } = result;
  say(`\n${paint('bold', 'What freshet learned')}`);
  say(paint('dim', 'It plans visits by these estimates, by importance, and by what has just changed nearby.'));
  const rows = estimates.map(({ path, changes, period }) => [
    path,
    `changed ${['never', 'once', 'twice'][changes] ?? `${changes} times`}`,
    `expected to change every ${formatDuration(period)}`,
  ]);
  say(table(rows, '  ').join('\n'));
  say(`\n${paint('bold', 'Next')}`);
  say(`  ${commandLine(['changes'], storage)}\n  ${commandLine(['diff', exampleUrl], storage)}`);
  say(`  ${commandLine(['serve'], storage)}`);
  say(`  ${commandLine(['crawl', 'https://your.site'], 'storage')}`);
}
