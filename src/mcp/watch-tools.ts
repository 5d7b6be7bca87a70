import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import { Control } from '../engine/control.js';
import { addWatch, pauseWatch, removeWatch, resumeWatch, setWatch } from '../engine/watches.js';
import { SCOPE_NAMES, WATCH_FILTERS } from '../model/choices.js';
import { KNOWN_CONDITIONS } from '../model/condition.js';
import { FreshetError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { steeringSetting } from '../model/secrets.js';
import { watchNamed } from '../model/watch-list.js';
import { VIEWS } from '../queries/views.js';
import { storedWatches } from '../settings/stored-watches.js';
import { answer, limit, nextOffsetOf, offset, READS } from './answers.js';

const name = z.string().min(1).max(LIMITS.watchNameLength).describe("The watch's name");
const seeds = z.array(z.string().min(1).max(LIMITS.urlLength)).min(1).max(100).describe('The URLs where it starts');
const texts = (meaning: string): z.ZodType<string[] | null | undefined> =>
  z.array(z.string()).nullish().describe(meaning);

/**
 * A page's text can steer a model, so the tools take only these settings. None runs a command, names a file, sends
 * anything to a receiver, carries a secret, or shortens the history that is kept.
 */
const SETTINGS = {
  scope: z
    .enum(SCOPE_NAMES)
    .nullish()
    .describe('Which links are followed: page for none, host (the default) for the site'),
  every: z.string().nullish().describe('One visit for each page in this period, such as 1h; 1d by default'),
  budget: z.string().nullish().describe('The visits outright, such as 500/day, in place of "every"'),
  maxPages: z.number().int().nullish(),
  maxDepth: z.number().int().nullish(),
  include: texts('URL patterns, such as /docs/*, to which the crawl keeps'),
  exclude: texts('URL patterns that are left out'),
  content: texts('CSS selectors for the content, where the automatic choice is wrong'),
  ignore: texts('CSS selectors for what is never content'),
  when: texts(`Only the changes that meet one of these are sent: ${KNOWN_CONDITIONS}`),
  ignoreText: texts('Text that is never compared, with * for any words'),
  minChange: z
    .union([z.number(), z.string()])
    .nullish()
    .describe('The least change to report: words, or a part such as 2%'),
};

const UNDOABLE = { destructiveHint: false, idempotentHint: true, openWorldHint: false };

export function registerWatchTools(server: McpServer, storage: string): void {
  server.registerTool(
    'list_watches',
    {
      description: "The watches, oldest first: each one's seeds, settings, health, last change and next visit.",
      inputSchema: {
        q: z.string().max(1000).optional().describe('Part of a name or of a seed'),
        only: z.enum(WATCH_FILTERS).optional(),
        limit: limit(20),
        offset,
      },
      annotations: READS,
    },
    (given) => {
      const { total, watches } = VIEWS.watchPage(storage, given);
      return answer({ total, watches, nextOffset: nextOffsetOf(given.offset, watches.length, total) });
    },
  );
  server.registerTool(
    'add_watch',
    {
      description:
        'Stores a watch, named after its host by default. It visits nothing: a run does, such as the crawl tool.',
      inputSchema: z.strictObject({ name: name.optional(), seeds, ...SETTINGS }),
      annotations: { destructiveHint: false, openWorldHint: true },
    },
    async (given) => {
      const watch = await addWatch({ ...given, storage });
      const note = new Control(storage).isRunning
        ? 'The run that is under way takes it up.'
        : 'Nothing is running. Call crawl without a URL to store its pages; "freshet watch" keeps them fresh.';
      return answer({ ...watch, note });
    },
  );
  server.registerTool(
    'change_watch',
    {
      description:
        'Changes the settings that are given; null puts one back to its default. Seeds replace the earlier ones.',
      inputSchema: z.strictObject({ name, seeds: seeds.optional(), ...SETTINGS }),
      annotations: { destructiveHint: true, idempotentHint: true, openWorldHint: true },
    },
    async ({ name, ...settings }) => {
      const stored = watchNamed(storedWatches(storage), name).settings;
      const barred = steeringSetting(stored, (setting) => setting in settings);
      if (barred)
        throw new FreshetError(
          'usage',
          `This watch's steps use secrets, so only "freshet watches set" changes its "${barred}".`,
        );
      return answer(await setWatch(name, { ...settings, storage }));
    },
  );
  server.registerTool(
    'pause_watch',
    { description: 'Stops all requests for a watch.', inputSchema: { name }, annotations: UNDOABLE },
    async (given) => answer(await pauseWatch(given.name, { storage })),
  );
  server.registerTool(
    'resume_watch',
    { description: 'Lets a paused watch be visited again.', inputSchema: { name }, annotations: UNDOABLE },
    async (given) => answer(await resumeWatch(given.name, { storage })),
  );
  server.registerTool(
    'remove_watch',
    {
      description: "Removes a watch with its settings and credentials. Its pages' history stays.",
      inputSchema: z.strictObject({ name }),
      annotations: { destructiveHint: true, openWorldHint: false },
    },
    async (given) => answer(await removeWatch(given.name, { storage })),
  );
}
