import { expect, test } from 'vitest';
import { checkSettings } from '../../src/model/check-settings.js';
import { expand, redactor, variablesIn } from '../../src/model/secrets.js';
import { stepsFromKey, stepsKey } from '../../src/model/steps.js';

const url = 'https://shop.test/login';
const variable = (name) => `\${${name}}`;

test.each([
  [{ signIn: { url, steps: [{ fill: '#a', with: 'hunter2' }, { tap: '#b' }] } }, 'step 2 needs exactly one of click'],
  [{ signIn: { url, steps: [{ fill: null, with: 'hunter2' }] } }, 'step 1 needs a selector'],
  [{ signIn: { url, steps: [{ fill: '#a' }] } }, 'step 1 needs a text'],
  [{ signIn: { url: 'file:///login', steps: [{ fill: '#a', with: 'hunter2' }] } }, 'http or https'],
  [{ signIn: 'hunter2' }, '"steps"'],
  [{ rules: [{ match: '*', steps: [{ click: '#a', with: 'hunter2' }] }] }, 'takes no "with"'],
  [{ rules: [{ match: '*', steps: [null] }] }, 'step 1 needs exactly one'],
  [{ rules: [{ match: '*', steps: Array(51).fill({ click: 'a' }) }] }, '50 steps at most'],
])('wrong steps are refused without a value being quoted (%#)', (settings, cause) => {
  expect(() => checkSettings(settings)).toThrow(cause);
  expect(() => checkSettings(settings)).not.toThrow('hunter2');
});

test('steps are the same whatever their spelling, and can be read back from their key', () => {
  const key = stepsKey([{ waitFor: '.a' }, { with: 5, fill: '#b' }]);
  expect(stepsKey([{ 'wait-for': '.a' }, { fill: '#b', with: '5' }])).toBe(key);
  expect(stepsKey(stepsFromKey(key))).toBe(key);
});

test('a doubled dollar sign is no variable, and a value is taken as it is', () => {
  const text = `${variable('A')} $${variable('B')}`;
  expect(variablesIn([{ fill: '#a', with: text }])).toEqual(['A']);
  expect(expand(text, { A: '$& $1' })).toBe(`$& $1 ${variable('B')}`);
});

test('a value is hidden in each of its spellings, and a short one only as a word', () => {
  const redact = redactor({ USER: 'ann', KEY: 'a (long) "key"' });
  expect(redact('Ann is planning')).toBe(`${variable('USER')} is planning`);
  for (const spelling of ['A (LONG) "KEY"', 'a%20(long)%20%22key%22', 'a+%28long%29+%22key%22', 'a (long) \\"key\\"'])
    expect(redact(`x${spelling}y`)).toBe(`x${variable('KEY')}y`);
});
