import type { Identity, Renderer } from '../../browser/renderer.js';
import type { PageLoader } from '../../fetch/page-loader.js';
import { loadSignIn } from '../../fetch/sign-in-load.js';
import type { Throttle } from '../../frontier/throttle.js';
import { loadInTurns } from '../../frontier/visit-turns.js';
import { hasLiveSession, type SignInRefusal } from '../../model/access.js';
import type { Clock } from '../../model/clock.js';
import { MINUTE } from '../../model/duration.js';
import { type Failure, failure, HOST_CLOSED } from '../../model/failure.js';
import { missingVariable, variablesIn } from '../../model/secrets.js';
import type { SignIn } from '../../model/steps.js';
import { withoutQueries } from '../../model/url.js';
import type { Watch } from '../../model/watch.js';
import type { Guarding } from '../../network/guard.js';
import type { StoredCredentials } from '../../settings/credentials.js';
import type { LiveWatches } from '../../settings/live-watches.js';
import { isRefused, refusalOf } from '../../settings/sign-in-refusal.js';
import { coveredBy } from '../../site/sign-in-reach.js';
import { isSignInUrl } from '../../site/sign-out.js';
import type { PageRow } from '../../store/pages.js';
import type { Tables } from '../../store/store.js';
import type { Finding, Unchanged } from '../../visit/results.js';
import type { Visit } from '../../visit/visit.js';
import { SIGN_IN, type SignInCheck, wallIn, withoutSteps } from './sign-in-check.js';

type Result = Finding | Unchanged | Failure;

/** After a new sign-in has not opened some page, one closed page alone causes no other for this long. */
const PAUSE_AFTER_VAIN = 10 * MINUTE;
/** A sign-in that failed without a password being judged is tried again after this time. */
const PAUSE_AFTER_FAILURE = MINUTE;

/** One watch's sign-ins in this run. */
interface State {
  covers(url: string): boolean;
  count: number;
  attempt?: Promise<Failure | undefined> | undefined;
  inVainAt?: number;
  failed?: { readonly at: number; readonly failure: Failure };
  /** The stored refusal that was last held against the steps, which takes a slow hash. */
  checked?: { readonly refusal: SignInRefusal; readonly holds: boolean };
}

const wallOf = (page: PageRow, result: Result): string | undefined =>
  result.kind === 'unchanged' ? undefined : wallIn(page, result.kind === 'finding' ? result.extracted : result);

/** Runs a watch's scripted sign-in when it has no signed-in state, and again when that has expired. */
export class SignInStage {
  readonly #states = new WeakMap<SignIn, State>();

  constructor(
    private readonly deps: {
      store: Tables<'watches'>;
      watches: LiveWatches;
      identities: { of(watch: Watch): Identity; credentialsOf(watch: Watch): StoredCredentials };
      renderer: Renderer;
      loader: PageLoader;
      check: SignInCheck;
      throttle: Throttle;
      guard: Guarding;
      clock: Clock;
      signal: AbortSignal;
    },
  ) {}

  /** Whether a scripted sign-in looks after this page. */
  covers(page: PageRow): boolean {
    const watch = this.deps.watches.readerOf(page);
    const { signIn } = watch.settings;
    return signIn !== undefined && this.#stateOf(watch, signIn).covers(page.url);
  }

  /** Looks at a page while signed in. Gives a failure with the fault `signed-out` if that cannot be had. */
  async around(visit: Visit, look: (visit: Visit) => Promise<Result>): Promise<Result> {
    const { watches, identities, check, clock } = this.deps;
    const { page } = visit;
    const watch = watches.readerOf(page);
    const { signIn } = watch.settings;
    const see = async (one: Visit): Promise<Result> => this.#behindFailedStep(one, watch, await look(one));
    if (!signIn || !this.covers(page)) return see(visit);
    const missing = missingVariable(variablesIn(signIn.steps));
    if (missing) return { ...missing, fault: 'signed-out' };

    const state = this.#stateOf(watch, signIn);
    const renew = (): Promise<Failure | undefined> => {
      state.attempt ??= this.#signIn(watch, signIn, page).finally(() => {
        state.attempt = undefined;
      });
      return visit.waitFor(state.attempt);
    };
    const { session } = identities.credentialsOf(watch).access();
    const isFresh = state.attempt !== undefined || !hasLiveSession(session, [page.url, signIn.url], Date.now());
    const refusal = isFresh && (await renew());
    if (refusal) return refusal;

    let count = state.count;
    let result = await see(visit);
    let wall = wallOf(page, result);
    if (!wall || isSignInUrl(page.url) || withoutQueries(page.url) === withoutQueries(signIn.url)) return result;
    const isOvertaken = (): boolean => state.count > count || state.attempt !== undefined;
    if (!isFresh || isOvertaken()) {
      const isPlain = wall === SIGN_IN && clock.now() - (state.inVainAt ?? -Infinity) > PAUSE_AFTER_VAIN;
      const hasExpired = isPlain || isOvertaken() || (await visit.waitFor(check.hasExpired(page, wall)));
      if (!hasExpired && !isOvertaken()) return result;
      const refused = (state.count === count || state.attempt) && (await renew());
      if (refused) return refused;
      count = state.count;
      result = await see({ ...visit, isFirstTry: false });
      wall = wallOf(page, result);
      if (!wall) return result;
    }
    state.inVainAt = clock.now();
    const isShutOut = await visit.waitFor(check.hasExpired(page, wall));
    if (isOvertaken()) return failure('the sign-in was renewed during the visit', 'page');
    return isShutOut
      ? this.#refuse(watch, signIn, 'the sign-in failed: its steps ran, but the site still asks for one')
      : result;
  }

  /** A rule's step also fails where a sign-in form has taken the page's place. A load without steps tells. */
  async #behindFailedStep(visit: Visit, watch: Watch, result: Result): Promise<Result> {
    const { identities, loader } = this.deps;
    if (result.kind !== 'failure' || result.fault !== 'step') return result;
    if (!identities.credentialsOf(watch).isSignedIn(visit.page.url)) return result;
    const shown = await loader.loadAndExtract(withoutSteps(visit), { confirming: true });
    // If that load fails too, for whatever cause, the step is not to blame.
    return shown.kind === 'failure' ? shown : result;
  }

  async #signIn(watch: Watch, signIn: SignIn, { url, hostId: host }: PageRow): Promise<Failure | undefined> {
    const { identities, renderer, throttle, guard, clock, signal } = this.deps;
    const [state, credentials] = [this.#stateOf(watch, signIn), identities.credentialsOf(watch)];
    const { refusal } = credentials.access();
    if (refusal && state.checked?.refusal !== refusal) state.checked = { refusal, holds: isRefused(signIn, refusal) };
    if (refusal && state.checked?.holds) return refusalFailure(watch, refusal.reason);
    if (state.failed && clock.now() - state.failed.at < PAUSE_AFTER_FAILURE) return state.failed.failure;

    const turn = await throttle.wait(host, signal);
    if (!turn) return HOST_CLOSED;
    const options = { timeout: watch.settings.timeout, isGuarded: guard.guards(url) };
    const result = await loadInTurns({ throttle, host, turn, signal }, (turns) =>
      loadSignIn(renderer, signIn, options, { ...turns, identity: identities.of(watch) }),
    );
    if (!('kind' in result)) {
      credentials.signedIn(result, variablesIn(signIn.steps));
      state.count++;
      return undefined;
    }
    if (result.fault === 'signed-out') return this.#refuse(watch, signIn, result.reason);
    if (result.fault === 'browser') return result;
    state.failed = { at: clock.now(), failure: failure(result.reason, 'never', 'signed-out') };
    return state.failed.failure;
  }

  #refuse(watch: Watch, signIn: SignIn, reason: string): Failure {
    this.deps.identities.credentialsOf(watch).refused(refusalOf(signIn, reason));
    return refusalFailure(watch, reason);
  }

  #stateOf(watch: Watch, signIn: SignIn): State {
    const known = this.#states.get(signIn);
    if (known) return known;
    const seeds = this.deps.store.watches.seeds(watch.id).map(({ url }) => url);
    const state = { count: 0, covers: coveredBy(signIn, seeds) };
    this.#states.set(signIn, state);
    return state;
  }
}

function refusalFailure({ name }: Watch, reason: string): Failure {
  const advice = `it is not tried again until its steps or secrets change, or you run "freshet watches resume ${name}"`;
  return failure(`${reason}; ${advice}`, 'never', 'signed-out');
}
