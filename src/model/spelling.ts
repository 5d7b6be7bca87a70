import { distance } from 'fastest-levenshtein';

const plain = (name: string): string => name.toLowerCase().replace(/[-_\s]/g, '');

/** The name that someone most likely meant, if any is close. */
export function closestName(typed: string, names: readonly string[]): string | undefined {
  const wanted = plain(typed).slice(0, 100);
  const [best] = names
    .map((name) => ({ name, edits: distance(wanted, plain(name)) }))
    .filter(
      ({ name, edits }) => edits <= Math.max(2, name.length / 3) || (wanted.length > 3 && plain(name).includes(wanted)),
    )
    .sort((a, b) => a.edits - b.edits);
  return best?.name;
}
