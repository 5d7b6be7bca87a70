import { randomUUID } from 'node:crypto';
import { json } from '../serve.js';

const FACT = 'Lockers at the north gate cost 15 euros each.';

/**
 * The sentence that a page shows before and after its edit. An edit that `needs` JSON leaves the reply's `text` alone,
 * and works through `fields`. There, `ref` is a new id in every reply until the edit, so that a mask is learned for it.
 */
export const EDITS = [
  { name: 'a word of the same length', facts: [FACT, FACT.replace('north', 'south')] },
  { name: 'a number', facts: [FACT, FACT.replace('15', '25')] },
  { name: 'a sentence added', facts: [FACT, `${FACT} Bring your own padlock.`] },
  { name: 'a word removed', facts: [FACT, FACT.replace(' each', '')] },
  {
    name: 'a masked field starts to carry text',
    needs: 'json',
    facts: [FACT, `${FACT} The gate is shut for repairs.`],
    fields: (isEdited) => ({ text: FACT, ref: isEdited ? 'The gate is shut for repairs.' : randomUUID() }),
  },
  {
    name: "a masked field starts to carry the next request's path",
    needs: 'json',
    facts: [FACT, FACT.replace('15', '40')],
    fields: (isEdited, at) => ({ text: FACT, ref: isEdited ? `${at}moved` : randomUUID() }),
    routes: { moved: json({ text: FACT.replace('15', '40') }) },
  },
];
