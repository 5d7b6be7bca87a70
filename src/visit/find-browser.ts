import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { FreshetError } from '../model/errors.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome', 'chrome', 'chrome.exe'];
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function onPath(name: string): string[] {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => join(folder, name));
}

/**
 * The path of a Chromium: the one given, `FRESHET_BROWSER`, the one that the storage remembers, Playwright's own, or one on PATH.
 * A remembered browser may be missing, since a storage can move to another machine.
 */
export async function findBrowser(given?: string, remembered?: string): Promise<string> {
  const named = given ?? process.env.FRESHET_BROWSER;
  if (named) {
    const found = [resolve(named), ...onPath(named)].find(isExecutable);
    if (found) return found;
    const source = given ? '--browser' : 'FRESHET_BROWSER';
    throw new FreshetError(
      'failure',
      `There is no browser at ${named} (from ${source}); give the path of a Chromium executable.`,
    );
  }
  if (remembered && isExecutable(remembered)) return remembered;
  const { chromium } = await import('playwright');
  const found = [chromium.executablePath(), ...NAMES.flatMap(onPath), ...USUAL_PLACES].find(isExecutable);
  if (found) return found;
  throw new FreshetError(
    'failure',
    'No Chromium browser was found; install one with "npx playwright install chromium", or name one with --browser.',
  );
}
