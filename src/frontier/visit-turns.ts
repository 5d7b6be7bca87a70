import type { HostId } from '../model/page.js';
import type { Throttle, Turn } from './throttle.js';

interface Claim {
  readonly throttle: Throttle;
  readonly host: HostId;
  readonly turn: Turn;
  readonly signal: AbortSignal;
}

interface Turns {
  readonly signal: AbortSignal;
  onRequest(): void;
  /** Gives the turn back, waits for `first`, and takes another. False if the host is given up meanwhile. */
  awaitTurn(first?: Promise<unknown>): Promise<boolean>;
}

/** Makes a load obey its host's delay, however many times it requests its page. It holds at most one turn at a time. */
export async function loadInTurns<Result>(claim: Claim, load: (turns: Turns) => Promise<Result>): Promise<Result> {
  const { throttle, host, signal } = claim;
  let [turn, isUnsent, isOver] = [claim.turn, true, false];
  let renewing: Promise<unknown> = Promise.resolve();

  const onRequest = (): void => {
    isUnsent = false;
    turn.sent();
  };
  const renew = async (first: Promise<unknown> | undefined): Promise<boolean> => {
    turn.end();
    const next = await throttle.wait(host, signal, first);
    if (isOver) next?.end();
    if (!next || isOver) return false;
    [turn, isUnsent] = [next, true];
    return true;
  };
  const awaitTurn = (first?: Promise<unknown>): Promise<boolean> => {
    const renewed = renewing.then(() => renew(first));
    renewing = renewed.catch(() => {});
    return renewed;
  };

  try {
    return await load({ signal, onRequest, awaitTurn });
  } finally {
    isOver = true;
    // A request may have been sent without being reported.
    if (isUnsent) onRequest();
  }
}
