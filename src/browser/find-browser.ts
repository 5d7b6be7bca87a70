import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { FreshetError } from '../model/errors.js';
import { installCommand, playwrightChromium } from './chromium.js';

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
 * The path of the Chromium that was given, is in `FRESHET_BROWSER`, or that the storage remembers.
 * A remembered browser may be missing, since a storage can move to another machine.
 */
export function chosenBrowser(given?: string, remembered?: string): string | undefined {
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
  return remembered && isExecutable(remembered) ? remembered : undefined;
}

/** The chosen Chromium, else Playwright's own, or one on PATH. Asking Playwright takes half a second. */
export async function findBrowser(given?: string, remembered?: string): Promise<string> {
  const chosen = chosenBrowser(given, remembered);
  if (chosen) return chosen;
  const found = [playwrightChromium().executablePath(), ...NAMES.flatMap(onPath), ...USUAL_PLACES].find(isExecutable);
  if (found) return found;
  throw new FreshetError(
    'failure',
    `No Chromium browser was found; install one with "${installCommand()}", or name one with --browser.`,
  );
}
