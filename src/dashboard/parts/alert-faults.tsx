import type { VNode } from 'preact';
import type { Answers } from '../../server/answers.js';
import { counted, shortUrl } from '../format.js';

type Faults = Pick<Answers['status'], 'failingReceivers' | 'setAside' | 'priceless'>;

const SHOWN = 5;

/** What keeps alerts from reaching people. */
export function AlertFaults({ failingReceivers, setAside, priceless }: Faults): VNode | null {
  const lines = [
    ...failingReceivers.map(({ receiver, reason }) => `${receiver} is failing: ${reason}.`),
    ...setAside.map(
      ({ receiver, reason, count }) => `${receiver} would not take ${counted(count, 'notification')}: ${reason}.`,
    ),
    ...priceless.map(
      ({ watch, condition, example }) => `“${condition}” of the watch ${watch} finds no price on ${shortUrl(example)}.`,
    ),
  ];
  if (lines.length === 0) return null;
  return (
    <section class="stack" aria-label="Trouble with alerts">
      {lines.slice(0, SHOWN).map((line) => (
        <p key={line} class="notice bad">
          {line}
        </p>
      ))}
      {lines.length > SHOWN && <p class="muted">“freshet status” lists {lines.length - SHOWN} more.</p>}
    </section>
  );
}
