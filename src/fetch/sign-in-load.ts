import type { LoadControl, Renderer } from '../browser/renderer.js';
import type { Session } from '../model/access.js';
import { type Failure, failure } from '../model/failure.js';
import { readSecrets, variablesIn } from '../model/secrets.js';
import type { SignIn } from '../model/steps.js';

/** Has a renderer run a sign-in's steps, and gives the state that they leave. */
export async function loadSignIn(
  renderer: Renderer,
  { url, steps }: SignIn,
  { timeout, isGuarded }: { readonly timeout: number; readonly isGuarded: boolean },
  control: Omit<LoadControl, 'mayEnter' | 'secrets'>,
): Promise<Session | Failure> {
  const variables = variablesIn(steps);
  const result = await renderer.load(
    { url, steps, variables, signsIn: true, timeout, isGuarded, freshSince: 0, confirming: true },
    { ...control, mayEnter: async () => true, secrets: async () => readSecrets(variables) },
  );
  if (result.kind !== 'failure') return result.session ?? failure('the sign-in gave no state', 'never');
  return { ...result, reason: `the sign-in failed: ${result.reason}` };
}
