import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { namesFor } from '../engine/watch-names.js';
import { addWatch, addWatchForEach, pauseWatch, removeWatch, resumeWatch, setWatch } from '../engine/watches.js';
import { checkWatchSeeds, checkWatchSettings } from '../model/check-watch.js';
import { FreshetError, messageOf } from '../model/errors.js';
import type { WatchSettings } from '../model/watch.js';
import { watchNamed } from '../model/watch-list.js';
import { refuseHidden } from '../queries/hidden-secrets.js';
import { HIDDEN, type WatchRecord } from '../queries/watches.js';
import { likelyUrls, type StoredWatch, storedWatches } from '../settings/stored-watches.js';
import type { Answers } from './answers.js';
import { ACCEPTED, type Backend, CREATED } from './backend.js';
import { bodyOf, queryOf, SCHEMAS } from './requests.js';
import { refuseNewSteps } from './steps-guard.js';

/** These run a command or name a file on the server. Without a token, any user of its machine could set them. */
const TOKEN_SETTINGS = ['onChange', 'feed', 'storageState'] as const satisfies (keyof WatchSettings)[];

/** A watch is named in the query and not in the path, since a name may hold slashes and dots that a proxy would rewrite. */
export function watchRoutes({ storage, hasToken, control, views, livePages }: Backend): Hono {
  const api = new Hono();

  const watchOf = (c: Context): StoredWatch => {
    const [{ name }, watches] = [queryOf(c, SCHEMAS.name), storedWatches(storage)];
    try {
      return watchNamed(watches, name);
    } catch (error) {
      throw new HTTPException(404, { message: messageOf(error) });
    }
  };
  /** A value that is sent back as it was shown changes nothing, and so needs no token. */
  const permitted = (
    settings: Record<string, unknown>,
    stored: WatchSettings & { seeds?: readonly string[] } = {},
  ): object => {
    if (hasToken) return settings;
    const isNew = (name: keyof WatchSettings): boolean =>
      name in settings && settings[name] !== HIDDEN && settings[name] !== stored[name];
    refuseNewSteps(settings, stored);
    const barred = TOKEN_SETTINGS.find(isNew);
    if (!barred) return settings;
    throw new HTTPException(403, {
      message: `"${barred}" runs a command or names a file on the server, so it needs a server with a token; set FRESHET_TOKEN.`,
    });
  };
  const addOne = (name: string | undefined, seeds: string[], settings: object): Promise<WatchRecord> => {
    const existing = storedWatches(storage);
    const clash = name === undefined ? twinAmong(existing, seeds) : existing.find((watch) => watch.name === name);
    if (clash) {
      const what = name === undefined ? 'has these seeds' : 'exists';
      throw new HTTPException(409, {
        message: `The watch "${clash.name}" ${what} already; give this one another name.`,
      });
    }
    return addWatch({ ...settings, storage, seeds, name: name ?? freeName(existing, seeds) });
  };

  api.get('/watches', async (c) => c.json(await views.ask('watchPage', queryOf(c, SCHEMAS.watches))));
  api.get('/watches/names', (c) => c.json({ names: storedWatches(storage).map(({ name }) => name) }));
  api.post('/watches', async (c) => {
    const { start } = queryOf(c, SCHEMAS.start);
    const { name, each, seeds: typed, ...given } = await bodyOf(c, SCHEMAS.newWatch);
    if (each && name !== undefined)
      throw new FreshetError('usage', 'Give either "name" or "each", which names the watches after their URLs.');
    const [seeds, settings] = [checkWatchSeeds(typed), permitted(given)];
    const watches = each
      ? await addWatchForEach({ ...settings, storage, seeds })
      : [await addOne(name, seeds, settings)];
    if (start) control.keepWatching();
    return c.json({ watches } satisfies Answers['POST watches'], watches.length > 0 ? CREATED : 200);
  });
  api.post('/watches/preview', async (c) => {
    const { url, ...given } = await bodyOf(c, SCHEMAS.seedPreview);
    refuseHidden(given);
    const preview = await livePages.preview(url, checkWatchSettings(permitted(given)), c.req.raw.signal);
    const existing = storedWatches(storage);
    const names = {
      name: freeName(existing, [url]),
      watchedBy: (twinAmong(existing, [url]) ?? twinAmong(existing, [preview.url]))?.name ?? null,
    };
    return c.json({ ...preview, ...names } satisfies Answers['watches/preview']);
  });

  api.get('/watch', async (c) => {
    const { name } = watchOf(c);
    return c.json(watchNamed((await views.ask('watchPage', { q: name })).watches, name));
  });
  api.patch('/watch', async (c) => {
    const { name, seeds, settings } = watchOf(c);
    return c.json(
      await setWatch(name, { ...permitted(await bodyOf(c, SCHEMAS.watchChange), { ...settings, seeds }), storage }),
    );
  });
  api.delete('/watch', async (c) => {
    const removed = await removeWatch(watchOf(c).name, { ...queryOf(c, SCHEMAS.removal), storage });
    // A run that failed on a mistyped address has nothing more to say.
    control.problem = null;
    return c.json(removed);
  });
  api.get('/watch/holdings', async (c) => c.json(await views.ask('holdings', watchOf(c).name)));
  api.post('/watch/pause', async (c) => c.json(await pauseWatch(watchOf(c).name, { storage })));
  api.post('/watch/resume', async (c) => c.json(await resumeWatch(watchOf(c).name, { storage })));
  api.post('/watch/check', (c) => control.checkNow(watchOf(c).name).then(() => c.json({}, ACCEPTED)));
  return api;
}

function freeName(existing: readonly StoredWatch[], seeds: readonly string[]): string {
  const taken = existing.map(({ name }) => name);
  return namesFor(seeds.slice(0, 1), taken)[0] as string;
}

/** The watch that has just these seeds. */
function twinAmong(existing: readonly StoredWatch[], seeds: readonly string[]): StoredWatch | undefined {
  const keyOf = (some: readonly string[]): string => likelyUrls(some).sort().join(' ');
  const key = keyOf(seeds);
  return existing.find((watch) => watch.seeds.length === seeds.length && keyOf(watch.seeds) === key);
}
