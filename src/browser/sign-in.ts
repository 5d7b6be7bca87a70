import type { Page, Request } from 'playwright';
import { Deadline } from '../model/deadline.js';
import { formatDuration } from '../model/duration.js';
import { type Failure, failure, httpFailure, networkFailure } from '../model/failure.js';
import { DocumentGate } from './document-gate.js';
import { HostProfile } from './host-profile.js';
import type { PageContext } from './page-context.js';
import { awaitContent } from './read-page.js';
import type { LoadControl, LoadOutcome, LoadRequest } from './renderer.js';
import { settle } from './settle.js';
import type { StepRunner } from './steps.js';
import type { Tab } from './tab.js';

/**
 * Opens a sign-in form in a tab that has no state, runs the steps, and gives the state that they leave.
 * A failure has the fault `signed-out` if the site may have counted it as a wrong password.
 */
export async function signInWith(
  tab: Tab,
  runner: StepRunner,
  request: LoadRequest,
  control: LoadControl,
): Promise<LoadOutcome> {
  const deadline = new Deadline(request.timeout, control.signal);
  const serverTrouble = watchSubmissions(tab.page);
  const context: PageContext = {
    tab,
    request,
    control,
    deadline,
    world: tab.world,
    gate: new DocumentGate(tab.cdp, control, () => {}),
    profile: new HostProfile(),
    isNavigating: () => false,
    needWindow: () => {},
  };
  // A sign-in may lead through any site and any status. The gateway still keeps it from private addresses.
  tab.interceptor.checkDocument = () => true;
  try {
    const outcome = await deadline.race(submit(context, runner)).catch((error: unknown) => {
      control.signal.throwIfAborted();
      if (!deadline.signal.aborted) throw error;
      const reason = `timed out after ${formatDuration(request.timeout)}`;
      return runner.begun.length > 0 ? runner.blame(reason) : failure(reason, 'page');
    });
    if (outcome.kind !== 'failure' || !hasSubmitted(runner)) return outcome;
    return serverTrouble() ?? { ...outcome, fault: 'signed-out' };
  } finally {
    deadline.end();
  }
}

async function submit(context: PageContext, runner: StepRunner): Promise<LoadOutcome> {
  const { tab, request, control, deadline } = context;
  const { page } = tab;
  tab.replies.startLoad(request.url);
  control.onRequest();
  const reply = await page.goto(request.url, { waitUntil: 'commit', timeout: 0 }).catch((error: unknown) => {
    const code = /net::ERR_\w+/.exec(String(error))?.[0];
    if (!code) throw error;
    return networkFailure(code);
  });
  if (reply && 'kind' in reply) return reply;
  const status = reply?.status() ?? 200;
  // Some sites serve their form with a 401 or a 403.
  if (status > 403) return httpFailure(status, undefined, 0);
  const fault = (await awaitContent(context)) ?? (await runner.run(deadline, () => settle(context)));
  if (fault) return fault;
  const endsInCheck = runner.begun.at(-1)?.verb === 'wait-for';
  if (!endsInCheck && (await page.locator('input[type=password]:visible').count()) > 0)
    return failure('the site still asks for a password after the last step', 'never');
  const session = await page.context().storageState({ indexedDB: true });
  if (session.cookies.length + session.origins.length === 0)
    return failure('the site left no cookie and no local storage', 'never');
  return { kind: 'redirect', url: request.url, status, session };
}

/** Whether something has been typed, and a click or a key may then have sent it. */
function hasSubmitted({ begun, done, steps }: StepRunner): boolean {
  const typedAt = begun.findIndex(({ verb }) => verb === 'fill');
  const sends = begun.some(({ verb }, index) => index > typedAt && (verb === 'click' || verb === 'press'));
  return done === steps.length || (typedAt >= 0 && sends);
}

/** Gives the server's failure, if that is how all that the page posted was answered. Such a reply judges no password. */
function watchSubmissions(page: Page): () => Failure | undefined {
  const statuses = new Map<Request, number>();
  page.on('response', (reply) => {
    if (reply.request().method() === 'POST') statuses.set(reply.request(), reply.status());
  });
  return () => {
    const [first, ...rest] = statuses.values();
    const isTrouble = first !== undefined && [first, ...rest].every((status) => status >= 500);
    return isTrouble ? httpFailure(first, undefined, 0) : undefined;
  };
}
