import { createRequire } from 'node:module';

export const VERSION: string = (createRequire(import.meta.url)('../../package.json') as { version: string }).version;

/** The name that robots.txt and robots meta tags address. */
export const ROBOT_NAME = 'freshet';

/** Apps that sniff for a modern browser find its version here, beside freshet's name. */
export function userAgent(chromeVersion?: string): string {
  const name = `compatible; ${ROBOT_NAME}/${VERSION}`;
  return chromeVersion
    ? `Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; ${name}) Chrome/${chromeVersion} Safari/537.36`
    : `Mozilla/5.0 (${name})`;
}
