import { z } from 'zod';
import type { Session } from '../model/access.js';
import { FreshetError } from '../model/errors.js';
import { readText } from './text-file.js';

const ENTRY = { name: z.string(), value: z.string() };
const SESSION = z.object({
  cookies: z.array(
    z.looseObject({
      ...ENTRY,
      domain: z.string().min(1),
      path: z.string().default('/'),
      expires: z.number().default(-1),
      httpOnly: z.boolean().default(false),
      secure: z.boolean().default(false),
      sameSite: z.enum(['Strict', 'Lax', 'None']).default('Lax'),
    }),
  ),
  origins: z.array(z.looseObject({ origin: z.url(), localStorage: z.array(z.object(ENTRY)).default([]) })).default([]),
});

/** Reads a Playwright storage-state file. No error message quotes it, since it holds secrets. */
export function readSessionFile(path: string): Session {
  const text = readText(path);
  const refusal = (why: string): FreshetError =>
    new FreshetError('usage', `${path} is not a Playwright storage-state file: ${why}.`);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw refusal('it is not valid JSON');
  }
  const { data, error } = SESSION.safeParse(json);
  if (error) throw refusal(`"${error.issues[0]?.path.join('.') || 'cookies'}" is missing or wrong`);
  return data;
}
