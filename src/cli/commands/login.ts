import { login } from '../../engine/login.js';
import { counted } from '../../model/counted.js';
import { jsonLine } from '../../model/printable.js';
import type { WatchFlags } from '../arguments.js';
import { INTERRUPTED, interruptSignal } from '../interrupt.js';
import { log, print } from '../output.js';
import { settingsFrom } from '../settings.js';
import { commandLine } from '../text/words.js';

export async function run(url: string, { storage, json, watch, ...typed }: WatchFlags): Promise<void> {
  const { settings } = await settingsFrom(typed, undefined);
  const signal = interruptSignal();
  const awaitPerson = (): Promise<void> => {
    log('Sign in in the browser. Then press Enter here, or close its window.');
    return new Promise((resolve) => process.stdin.once('data', () => resolve()));
  };
  try {
    const { cookies, origins } = await login(url, { storage, watch, settings, awaitPerson, signal });
    const kept = `${counted(cookies.length, 'cookie')}${origins.length > 0 ? ' and the local storage' : ''}`;
    print(
      json
        ? jsonLine({ type: 'login', cookies: cookies.length, origins: origins.length })
        : `Kept ${kept} in ${storage}, for you alone to read.\nNext: ${commandLine(['crawl', 'URL'], storage)}`,
    );
  } catch (error) {
    if (!signal.aborted) throw error;
    process.exitCode = INTERRUPTED;
  } finally {
    process.stdin.destroy();
  }
}
