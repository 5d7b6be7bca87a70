import type { Access } from '../model/access.js';
import { mapTexts, readSecrets, spellingsOf } from '../model/secrets.js';

// A site may keep what it was signed in with in a cookie or in local storage. The file then has a token in its place.
// A token holds a random mark, so that no other site can plant one and be sent the value.

const STRUCTURE: ReadonlySet<string> = new Set(['domain', 'origin', 'sameSite']);

export function sealed(access: Access): Access {
  const pairs = tokensOf(access).sort(([, one], [, other]) => other.length - one.length);
  return replaced(
    access,
    pairs.map(([token, value]) => [value, token]),
  );
}

/** A token whose variable is not set stays as it is. */
export function unsealed(access: Access): Access {
  return replaced(access, tokensOf(access));
}

function tokensOf({ seal }: Access): [token: string, value: string][] {
  return Object.entries(readSecrets(seal?.variables ?? [])).flatMap(([name, value]) =>
    spellingsOf(value).map((spelling, place): [string, string] => [`<${seal?.mark}:${name}:${place}>`, spelling]),
  );
}

function replaced(access: Access, pairs: readonly (readonly [from: string, to: string])[]): Access {
  if (pairs.length === 0) return access;
  const replacements = new Map(pairs.toReversed());
  const pattern = new RegExp(pairs.map(([from]) => from.replace(/[^\w]/g, '\\$&')).join('|'), 'g');
  const change = (text: string): string => text.replace(pattern, (found) => replacements.get(found) ?? found);
  return { ...access, session: mapTexts(access.session, change, STRUCTURE) };
}
