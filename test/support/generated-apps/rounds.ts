import { createHash } from 'node:crypto';
import fc from 'fast-check';

const { DIFFERENTIAL_SEED, DIFFERENTIAL_ROUNDS = 1, DIFFERENTIAL_ONLY = '' } = process.env;
const firstSeed = Number(DIFFERENTIAL_SEED ?? fc.readConfigureGlobal().seed);

/** One seed for each round. */
export const SEEDS = Array.from({ length: Number(DIFFERENTIAL_ROUNDS) }, (_, round) => firstSeed + round);

/** A run that asks for rounds has the time for checks that `npm test` only samples. */
export const IS_THOROUGH = 'DIFFERENTIAL_ROUNDS' in process.env;

/** Whether this run covers the channel or template of that name. */
export const isChosen = ({ name }) => new RegExp(DIFFERENTIAL_ONLY).test(name);

/** A number that depends on its keys alone, so that a page that is run alone is the page that failed among the others. */
export const lot = (...keys) => createHash('sha256').update(keys.join('\n')).digest().readUInt32BE();

export const shuffled = (items, ...keys) => items.toSorted((a, b) => lot(...keys, a.name) - lot(...keys, b.name));
