import { missingVariable, variablesIn } from '../../model/secrets.js';
import { isRefused } from '../../settings/sign-in-refusal.js';
import { type Finding, fault, ok } from './check.js';
import type { CheckedWatch } from './stored.js';

/** Whether a watch's sign-in and rules have the variables that their steps name. No step is run. */
export function checkSteps({ name, settings: { signIn, rules }, access: { refusal } }: CheckedWatch): Finding[] {
  const names = variablesIn(signIn?.steps, ...rules.map(({ steps }) => steps));
  const unset = names.filter((one) => missingVariable([one]));
  if (unset.length > 0)
    return [
      fault(
        `The steps need ${unset.join(', ')}, which this environment lacks.`,
        'Set each in the environment that freshet runs in.',
      ),
    ];
  if (signIn && refusal && isRefused(signIn, refusal))
    return [
      fault(
        `The sign-in is not tried again, because ${refusal.reason}.`,
        `Correct its steps or secrets, or allow one more try with "freshet watches resume ${name}".`,
      ),
    ];
  return names.length > 0 ? [ok(`The steps have their variables: ${names.join(', ')}.`)] : [];
}
