import type { Clock } from '../../model/clock.js';
import { SECOND } from '../../model/duration.js';
import { hashOf } from '../../model/hash.js';
import type { Input } from '../../model/inputs.js';
import { endpointOf } from '../../site/endpoints.js';
import type { PlacedFingerprint } from '../../site/fingerprint.js';
import { type Move, movesBetween } from '../../site/masks.js';
import { timeOf } from '../../site/times.js';
import type { Tables } from '../../store/store.js';
import type { Visit } from '../../visit/visit.js';
import type { FreshReply } from '../plain-requests.js';
import type { Pass } from './pass.js';
import type { Replay } from './replay.js';

/** A value that has moved in one of a page's inputs. `mask` names its place for all the pages that use the endpoint. */
export interface Moved extends Move {
  readonly input: Input;
  readonly cut: 'stamps' | 'leaves';
  readonly mask: string;
}

/** If more inputs than this have moved in new places, the page is rendered without a search for masks. */
const MOST_STUDIED = 4;
/** An ad may be one of a few, and come up again. */
const SAMPLES = 4;

/** The places in which an input differs from a fresh reply. Undefined if no mask could cover the difference. */
export function movesOf(pageUrl: string, input: Input, fresh: PlacedFingerprint): Moved[] | undefined {
  if (input.status !== fresh.status) return undefined;
  if (input.hash === fresh.hash) return [];
  const cut = input.stamps && input.stamps.frame === fresh.stamps?.frame ? 'stamps' : 'leaves';
  const moves = movesBetween(input[cut], fresh[cut], Date.now());
  if (!moves) return undefined;
  const endpoint = endpointOf(input, pageUrl);
  return moves.map((move) => ({
    ...move,
    input,
    cut,
    mask: hashOf(`${endpoint} ${cut} ${move.name}`),
  }));
}

/** Compares one page's recorded inputs with what their URLs answer now. */
export class InputCheck {
  /** The first input that differs beyond any mask. */
  changed: Input | undefined;
  moves: Moved[] = [];

  constructor(
    private readonly visit: Visit,
    readonly replay: Replay,
    private readonly deps: { store: Tables<'lessons'>; pass: Pass; clock: Clock },
  ) {}

  async run(inputs: readonly Input[]): Promise<void> {
    const { pass } = this.deps;
    const { url } = this.visit.page;
    const asked = inputs.filter((input) => !input.isAside || !pass.sparesAside(endpointOf(input, url)));
    await this.replay.run(asked, (input, fresh) => !movesOf(url, input, fresh));
    for (const [input, fresh] of this.replay.fresh) {
      const moves = movesOf(url, input, fresh);
      if (moves) this.moves.push(...moves);
      else this.changed ??= input;
      // An ad may come up again, and its first moves are yet to be masked. Neither says anything.
      if (input.isAside && (!moves || moves.some((move) => this.#isMasked(move))))
        pass.noteAside(endpointOf(input, url), moves !== undefined);
    }
  }

  /** The moves that no mask covers yet. */
  unmasked(): Moved[] {
    return this.moves.filter((move) => !this.#isMasked(move));
  }

  /** Whether a future time that an input named has now come. A time that it no longer names was only a token's expiry. */
  hasPassedDeadline(): boolean {
    return [...this.replay.fresh].some(([{ deadlines = [] }, { text }]) =>
      deadlines.some((time) => timeOf(time) <= this.deps.clock.now() && (text?.includes(time) ?? true)),
    );
  }

  /** Whether each of these places differs between requests in a row. */
  async keepMoving(moves: readonly Moved[]): Promise<boolean> {
    const inputs = new Set(moves.map(({ input }) => input));
    if (inputs.size > MOST_STUDIED || moves.some(({ mask }) => this.deps.pass.isRefuted(mask))) return false;
    for (const input of inputs) {
      const still = await this.#heldStill(
        input,
        moves.filter((move) => move.input === input),
      );
      for (const { mask } of still) this.deps.pass.refute(mask);
      if (still.length > 0) return false;
    }
    return true;
  }

  async #heldStill(input: Input, moves: readonly Moved[]): Promise<readonly Moved[]> {
    // A mask of a word is proved at every visit, so its first sample may be the reply at hand. A new mask needs two new ones.
    const isKnown = moves.every((move) => this.#isMasked(move));
    const first = isKnown ? this.replay.fresh.get(input) : await this.replay.again(input);
    let still = moves;
    for (let sample = 0; first && still.length > 0 && sample < SAMPLES; sample++) {
      const mayTick = sample === 1 && still.some(({ form }) => form === 'time');
      if (mayTick) await this.deps.clock.sleep(SECOND, this.visit.deadline.signal);
      else if (sample > 0 && still.some(({ form }) => form === 'token' || form === 'time')) break;
      const next = await this.replay.again(input);
      if (!next || next.status !== first.status) break;
      still = still.filter((move) => !differsAt(move, first, next));
    }
    return still;
  }

  #isMasked({ mask }: Moved): boolean {
    return this.deps.store.lessons.has(this.visit.page.hostId, 'stamp', mask);
  }
}

function differsAt({ cut, index, form }: Moved, one: FreshReply, other: FreshReply): boolean {
  // Words that differ only in a stamp among them have not moved.
  if (form === 'text' && one.stamps && one.stamps.frame === other.stamps?.frame) return false;
  return one[cut]?.frame === other[cut]?.frame && one[cut]?.values[index] !== other[cut]?.values[index];
}
