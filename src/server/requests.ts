import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { PAGE_SORTS, WATCH_FILTERS, WATCH_SORTS } from '../model/choices.js';
import { PAST_TIME_ADVICE, parsePastTime } from '../model/duration.js';
import { FreshetError } from '../model/errors.js';
import { LIMITS, mebibytes } from '../model/limits.js';
import { PAGE_STATES } from '../model/page.js';

const url = z.string().min(1).max(LIMITS.urlLength);
const reason = z.string().max(2 * LIMITS.urlLength);
const words = z.string().max(1000);
const ordinal = z.coerce.number().int().min(1).max(1e9);
const limit = (usual: number): z.ZodType<number> =>
  z.coerce.number().int().min(1).max(LIMITS.listedRows).default(usual);
const offset = z.coerce.number().int().min(0).max(1e9).default(0);
const pastTime = z
  .string()
  .transform((text) => parsePastTime(text, Date.now()))
  .pipe(z.number(PAST_TIME_ADVICE));
const spans = z.array(z.object({ kind: z.enum(['kept', 'added', 'removed']), text: z.string() }));
/** `checkRule` checks the other fields. */
const rule = z.looseObject({ match: z.string() });
const time = z.iso.datetime({ offset: true }).transform(Date.parse);
const watch = words.optional();
const seeds = z.union([z.string(), z.array(z.string()).min(1)], 'Give a URL, or a list of them.');
/** The engine checks the settings. To it, `storage` would name another folder. */
const settings = z.looseObject({ storage: z.never('This is not a setting of a watch.').optional() });

export const SCHEMAS = {
  status: z.object({ watch }),
  watches: z.object({
    q: words.optional(),
    only: z.enum(WATCH_FILTERS).optional(),
    sort: z.enum(WATCH_SORTS).optional(),
    limit: z.coerce.number().int().min(1).max(LIMITS.watches).optional(),
    offset,
  }),
  name: z.object({ name: words }),
  start: z.object({ start: z.stringbool().default(true) }),
  removal: z.object({ delete: z.stringbool().default(false) }),
  newWatch: settings.extend({ name: z.string().optional(), seeds, each: z.boolean().optional() }),
  watchChange: settings.extend({ seeds: seeds.optional() }),
  seedPreview: settings.extend({ url }),
  conditions: z.strictObject({ when: z.array(words).max(LIMITS.conditions), watch, match: url.optional() }),
  reading: z
    .strictObject({ url: url.optional(), at: time.optional(), until: time.optional(), watch })
    .refine(
      (given) =>
        given.url === undefined ? given.at === undefined : given.at !== undefined && !given.until && !given.watch,
      'Give "url" and "at" for one change, or "until" and "watch" for many.',
    ),
  ruleOwner: z.object({ watch, url: url.optional() }),
  region: z.object({ url, selector: z.string() }),
  overview: z.object({ since: pastTime.prefault('1d') }),
  pages: z.object({
    watch,
    q: words.optional(),
    state: z.enum(PAGE_STATES).optional(),
    site: words.optional(),
    problem: reason.optional(),
    sort: z.enum(PAGE_SORTS).default('importance'),
    order: z.enum(['asc', 'desc']).default('desc'),
    limit: limit(50),
    offset,
  }),
  changes: z.object({
    since: pastTime.optional(),
    watch,
    unread: z.stringbool().optional(),
    entries: z.stringbool().optional(),
    limit: limit(50),
    offset,
  }),
  search: z.object({ q: words, watch, limit: limit(10) }),
  list: z.object({ limit: limit(100) }),
  url: z.object({ url }),
  page: z.object({ url, version: ordinal.optional() }),
  diff: z.object({ url, from: ordinal.optional(), to: ordinal.optional() }),
  site: z.strictObject({ url, scope: z.any().optional(), maxPages: z.any().optional(), every: z.any().optional() }),
  hunk: z.object({
    url,
    hunk: z.object({ section: z.string().nullable().default(null), spans, targets: spans.default([]) }),
  }),
  preview: z.object({ url, rule }),
  rule,
  place: z.object({ number: ordinal.optional() }),
};

export function queryOf<Schema extends z.ZodType>({ req }: Context, schema: Schema): z.output<Schema> {
  return checked(Object.fromEntries(Object.entries(req.query()).filter(([, value]) => value !== '')), schema);
}

export async function bodyOf<Schema extends z.ZodType>({ req }: Context, schema: Schema): Promise<z.output<Schema>> {
  if (!/^application\/json\b/i.test(req.header('content-type') ?? ''))
    throw new HTTPException(415, { message: 'Send the body as application/json.' });
  const text = await textOf(req.raw);
  let body: unknown;
  try {
    body = JSON.parse(text.trim());
  } catch {
    throw new FreshetError('usage', 'The body is not valid JSON.');
  }
  return checked(body, schema);
}

/** Hono's `bodyLimit` throws on a chunked body unless its Node adapter may replace the global `Request`. */
async function textOf({ body }: Request): Promise<string> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of body ?? []) {
    size += piece.length;
    if (size > LIMITS.requestBytes)
      throw new HTTPException(413, { message: `A request may hold ${mebibytes(LIMITS.requestBytes)} at most.` });
    pieces.push(piece);
  }
  return Buffer.concat(pieces).toString();
}

function checked<Schema extends z.ZodType>(value: unknown, schema: Schema): z.output<Schema> {
  const { data, error } = schema.safeParse(value);
  const [issue] = error?.issues ?? [];
  if (!issue) return data as z.output<Schema>;
  const where = issue.path.length > 0 ? `"${issue.path.join('.')}"` : 'The body';
  throw new FreshetError('usage', `${where}: ${issue.message}`);
}
