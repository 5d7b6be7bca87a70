import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Button } from './basics.js';

interface Toast {
  readonly text: string;
  readonly isBad?: boolean;
  /** A toast that has this stays until it is closed or replaced. */
  readonly undo?: () => Promise<unknown>;
}

const SHOWN_FOR = 5000;
/** Shows a toast, or hides the current one. `Toasts` sets it. */
export let tell = (_toast: Toast | undefined): void => {};

/** Shows `done` once an action has worked, or else its error. */
export function act(work: Promise<unknown>, done?: Toast): void {
  work.then(() => tell(done)).catch((error: Error) => tell({ text: error.message, isBad: true }));
}

export function Toasts(): VNode {
  const [toast, setToast] = useState<Toast>();
  tell = setToast;
  useEffect(() => {
    if (!toast || toast.undo || toast.isBad) return undefined;
    // An effect is cleaned up only after the next frame, so the timer may fire when a newer toast already shows.
    const timer = setTimeout(() => setToast((shown) => (shown === toast ? undefined : shown)), SHOWN_FOR);
    return () => clearTimeout(timer);
  }, [toast]);
  const { undo } = toast ?? {};
  return (
    <div class="toasts" aria-live="polite">
      {toast && (
        <div class={`toast ${toast.isBad ? 'bad' : ''}`}>
          <span>{toast.text}</span>
          {undo && <Button onClick={() => act(undo(), { text: 'Undone.' })}>Undo</Button>}
          <Button aria-label="Dismiss" onClick={() => setToast(undefined)}>
            ✕
          </Button>
        </div>
      )}
    </div>
  );
}
