import { isDeepStrictEqual } from 'node:util';
import { HTTPException } from 'hono/http-exception';
import { steeringSetting } from '../model/secrets.js';
import type { WatchSettings } from '../model/watch.js';
import { HIDDEN } from '../queries/watches.js';

/**
 * For a server without a token. Steps can send its environment to a site, so none may be added, changed or led
 * to another site. What is sent back as it was shown changes nothing.
 */
export function refuseNewSteps(given: Record<string, unknown>, stored: Pick<WatchSettings, 'signIn' | 'rules'>): void {
  const isChanged = (name: string): boolean =>
    name in given &&
    given[name] !== HIDDEN &&
    !isDeepStrictEqual([given[name] ?? []].flat(), [(stored as Record<string, unknown>)[name] ?? []].flat());
  const hasNewSteps = [given.rules].flat().some((rule) => {
    const { match, steps } = Object(rule);
    return steps && !stored.rules?.some((known) => known.match === match && isDeepStrictEqual(known.steps, steps));
  });
  const barred =
    given.signIn && isChanged('signIn') ? 'signIn' : hasNewSteps ? 'steps' : steeringSetting(stored, isChanged);
  if (barred)
    throw new HTTPException(403, {
      message: `"${barred}" decides where steps send the server's environment variables, so it needs a server with a token; set FRESHET_TOKEN.`,
    });
}
