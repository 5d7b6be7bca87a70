import { LIMITS } from './limits.js';

/** One thing to do on a page, to what a Playwright selector matches. `${NAME}` stands for an environment variable. */
export type Step =
  | { readonly click: string }
  | { readonly check: string }
  | { readonly waitFor: string }
  | { readonly 'wait-for': string }
  | { readonly fill: string; readonly with: string | number }
  | { readonly select: string; readonly with: string | number }
  | { readonly press: string; readonly with: string };

/** The page with a site's sign-in form, and what to do there. */
export interface SignIn {
  readonly url: string;
  readonly steps: readonly Step[];
}

const TAKES_VALUE = { click: false, check: false, 'wait-for': false, fill: true, select: true, press: true } as const;

export interface Action {
  readonly verb: keyof typeof TAKES_VALUE;
  readonly selector: string;
  readonly value: string | undefined;
}

export function actionOf(step: Step): Action {
  const { with: value, ...rest } = step as Record<string, string | number>;
  const [name, selector] = Object.entries(rest)[0] ?? [];
  return { verb: name === 'waitFor' ? 'wait-for' : name, selector, value: value?.toString() } as Action;
}

/** Such as `step 2 (click text=Yearly)`. It leaves out the value, which may be a password. */
export function stepName(step: Step, index: number): string {
  const { verb, selector } = actionOf(step);
  return `step ${index + 1} (${verb} ${selector})`;
}

export function stepsText(steps: readonly Step[]): string {
  return steps.map((step) => `${actionOf(step).verb} ${actionOf(step).selector}`).join(', ');
}

/** The same for two lists that do the same. Null for no steps. */
export function stepsKey(steps: readonly Step[] | undefined): string | null {
  return steps?.length ? JSON.stringify(steps.map(actionOf)) : null;
}

export function stepsFromKey(key: string | null): Step[] | undefined {
  const actions: Action[] | undefined = key === null ? undefined : JSON.parse(key);
  return actions?.map(({ verb, selector, value }) => ({ [verb]: selector, with: value }) as unknown as Step);
}

/** What a list of steps must be, if this is not one. It quotes no value. */
export function faultOfSteps(steps: unknown): string | undefined {
  if (!Array.isArray(steps) || steps.length > LIMITS.steps) return `a list of ${LIMITS.steps} steps at most`;
  const faults = steps.map(faultOfStep);
  const index = faults.findIndex(Boolean);
  return index < 0 ? undefined : `a list of steps, but step ${index + 1} ${faults[index]}`;
}

export function faultOfSignIn(given: unknown): string | undefined {
  const { url, steps, ...rest } = Object(given);
  const isUrl = typeof url === 'string' && /^https?:$/.test(URL.parse(url)?.protocol ?? '') && !url.includes('${');
  if (!isUrl || !steps?.length || Object.keys(rest).length > 0)
    return 'a "url" (http or https, without variables) and its "steps", and nothing else';
  const fault = faultOfSteps(steps);
  return fault && `a "url" with ${fault}`;
}

function faultOfStep(step: unknown): string | undefined {
  const { with: value, ...rest } = Object(step);
  const { verb, selector } = actionOf(rest);
  if (Object.keys(rest).length !== 1 || !Object.hasOwn(TAKES_VALUE, verb))
    return `needs exactly one of ${Object.keys(TAKES_VALUE).join(', ')}`;
  if (typeof selector !== 'string' || selector.trim() === '') return 'needs a selector (in YAML, quote one with a #)';
  if (!TAKES_VALUE[verb] && value !== undefined) return 'takes no "with"';
  if (TAKES_VALUE[verb] && typeof value !== 'string' && typeof value !== 'number') return 'needs a text as its "with"';
  const isTooLong = Math.max(selector.length, String(value).length) > LIMITS.stepCharacters;
  return isTooLong ? `has a text of over ${LIMITS.stepCharacters.toLocaleString('en')} characters` : undefined;
}
