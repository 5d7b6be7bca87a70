import type { Locator, Page } from 'playwright';
import type { Deadline } from '../model/deadline.js';
import { formatDuration, SECOND } from '../model/duration.js';
import { messageOf } from '../model/errors.js';
import { type Failure, failure } from '../model/failure.js';
import { LIMITS } from '../model/limits.js';
import { expand, type Secrets } from '../model/secrets.js';
import { type Action, actionOf, type Step, stepName } from '../model/steps.js';

/** Time kept back from the load's deadline, so that the step fails first and says why. */
const RESERVE = 500;
/** In a visible browser, each step's element is marked for this long. */
const SHOWING = 700;

type Perform = (target: Locator, value: string, options: { timeout: number }) => Promise<unknown>;

const PERFORM: Record<Action['verb'], Perform> = {
  click: (target, _, options) => target.click(options),
  check: (target, _, options) => target.check(options),
  'wait-for': (target, _, options) => target.waitFor(options),
  fill: (target, value, options) => target.fill(value, options),
  select: (target, value, options) => target.selectOption(value, options),
  press: (target, value, options) => target.press(value, options),
};

/** Runs one load's steps, and knows which of them is to blame for whatever goes wrong. */
export class StepRunner {
  /** What has been begun so far. */
  readonly begun: Action[] = [];
  /** How many of those have been carried out. */
  done = 0;

  constructor(
    private readonly page: Page,
    readonly steps: readonly Step[],
    private readonly secrets: Secrets,
    private readonly isShown: boolean,
  ) {}

  /** Stops at the first step that fails. */
  async run(deadline: Deadline, afterEach?: () => Promise<unknown>): Promise<Failure | undefined> {
    for (const action of this.steps.map(actionOf)) {
      this.begun.push(action);
      const target = this.page.locator(expand(action.selector, this.secrets)).filter({ visible: true }).first();
      if (this.isShown) await deadline.excluding(this.#show(target));
      const timeout = Math.round(Math.max(1, Math.min(LIMITS.stepMilliseconds, deadline.remaining - RESERVE)));
      try {
        await PERFORM[action.verb](target, expand(action.value ?? '', this.secrets), { timeout });
      } catch (error) {
        if (this.page.isClosed()) throw error;
        return this.blame(await causeOf(error, action, target, timeout));
      }
      this.done++;
      await afterEach?.();
    }
    return undefined;
  }

  /** A failure that names the latest step. */
  blame(cause: string, retry: Failure['retry'] = 'never'): Failure {
    const index = this.begun.length - 1;
    return failure(`${stepName(this.steps[index] as Step, index)} failed: ${cause}`, retry, 'step');
  }

  async #show(target: Locator): Promise<void> {
    await target.highlight().catch(() => {});
    await this.page.waitForTimeout(SHOWING);
    await this.page.hideHighlight().catch(() => {});
  }
}

/** Only the first line of Playwright's message is used, since its call log quotes what was typed. */
async function causeOf(error: unknown, { verb }: Action, target: Locator, timeout: number): Promise<string> {
  if ((error as Error).name !== 'TimeoutError')
    return (messageOf(error).split('\n', 1)[0] ?? '').replace(/^locator\.\w+: (Error: )?|\.$/g, '');
  const time = formatDuration(Math.ceil(timeout / SECOND) * SECOND);
  if ((await target.count().catch(() => 0)) === 0) return `nothing visible matched within ${time}`;
  return verb === 'select' ? `it had no such option within ${time}` : `it was covered, disabled or busy for ${time}`;
}
