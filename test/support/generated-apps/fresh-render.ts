import { chromium } from 'playwright';
import { onTestFinished } from 'vitest';
import { findBrowser } from '../../../src/browser/find-browser.js';

/** The options that leave a crawl no way but a render. */
export const NO_SHORTCUTS = { route: false, parse: false, revalidate: false };

/** Runs in the page. Gives its lines once the edited sentence is there, which is always the last thing to come. */
function readWhenShown() {
  scrollTo(0, document.body?.scrollHeight);
  const fact = (document.querySelector('iframe:not([hidden])')?.contentDocument ?? document).querySelector('#fact');
  // biome-ignore lint/performance/useDomNodeTextContent: Text that a style hides must not count.
  const shown = fact?.innerText;
  const sentence = fact && (shown || /^"(.*)"$/.exec(getComputedStyle(fact, '::after').content)?.[1]);
  const lines = [...document.querySelectorAll('main > h1, main > p:not(#fact)')].map((line) => line.textContent);
  return sentence && [...lines, sentence].join('\n');
}

/** Returns a function that gives a generated page's text as a browser without any state shows it, and without freshet. */
export async function freshRenderer() {
  const browser = await chromium.launch({ executablePath: await findBrowser() });
  onTestFinished(() => browser.close());
  return async (url) => {
    const context = await browser.newContext();
    const tab = await context.newPage();
    await tab.goto(url, { waitUntil: 'commit' });
    const text = await (await tab.waitForFunction(readWhenShown, null, { polling: 20 })).jsonValue();
    await context.close();
    return text;
  };
}
