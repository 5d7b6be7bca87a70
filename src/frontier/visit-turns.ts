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
  /** Gives the turn back, and takes another once `first` has come. False if the host is given up meanwhile. */
  awaitTurn(first?: Promise<unknown>): Promise<boolean>;
}

/** Keeps a load to its host's turns, however often it must ask for its page. It holds one turn at a time, and none at its end. */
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
    // A request may have left unseen.
    if (isUnsent) onRequest();
  }
}
