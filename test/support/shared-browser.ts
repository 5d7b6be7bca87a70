import { chromium } from 'playwright';
import { foldersOf } from '../../src/browser/cdp.js';
import { claimFolders } from '../../src/browser/temp-folders.js';

/**
 * Starting Chromium is most of a small crawl's cost, so the runs of one test worker borrow the same one, and close only
 * their own contexts. The tests of the command line start and end their own. It exits with the worker.
 */
function shareBrowsers() {
  const start = chromium.launch.bind(chromium);
  const launch = async (options) => {
    const browser = await start(options);
    // Nobody closes this browser, so a later run must remove its profile.
    claimFolders(foldersOf(browser));
    return browser;
  };
  const browsers = new Map();
  chromium.launch = async (options) => {
    const key = JSON.stringify(options);
    if (!(await browsers.get(key)?.catch(() => {}))?.isConnected()) browsers.set(key, launch(options));
    return borrow(await browsers.get(key));
  };
}

function borrow(browser) {
  const contexts = [];
  let onEnd = () => {};
  const borrowed = {
    version: () => browser.version(),
    newContext(options) {
      contexts.push(browser.newContext(options));
      return contexts.at(-1);
    },
    once(event, listener) {
      onEnd = listener;
      browser.once(event, listener);
      return borrowed;
    },
    async close() {
      browser.off('disconnected', onEnd);
      await Promise.allSettled(contexts.map(async (context) => (await context).close()));
      onEnd();
    },
  };
  return borrowed;
}

if (!Object.hasOwn(chromium, 'launch')) shareBrowsers();
