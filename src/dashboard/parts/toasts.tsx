import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';

interface Toast {
  readonly text: string;
  readonly isBad?: boolean;
  /** A toast that has this stays until it is closed or replaced. */
  readonly undo?: () => Promise<unknown>;
}

const SHOWN_FOR = 5000;
let show = (_toast: Toast | undefined): void => {};

export function tell(toast: Toast): void {
  show(toast);
}

/** Tells how an action went. Returns whether it worked. */
export async function act(work: Promise<unknown>, done?: Toast): Promise<boolean> {
  try {
    await work;
    show(done);
    return true;
  } catch (error) {
    show({ text: (error as Error).message, isBad: true });
    return false;
  }
}

export function Toasts(): VNode {
  const [toast, setToast] = useState<Toast>();
  show = setToast;
  useEffect(() => {
    if (!toast || toast.undo || toast.isBad) return undefined;
    const timer = setTimeout(() => setToast(undefined), SHOWN_FOR);
    return () => clearTimeout(timer);
  }, [toast]);
  const { undo } = toast ?? {};
  return (
    <div class="toasts" aria-live="polite">
      {toast && (
        <div class={`toast ${toast.isBad ? 'bad' : ''}`}>
          <span>{toast.text}</span>
          {undo && (
            <button type="button" onClick={() => act(undo(), { text: 'Undone.' })}>
              Undo
            </button>
          )}
          <button type="button" aria-label="Dismiss" onClick={() => setToast(undefined)}>
            ✕
          </button>
        </div>
      )}
    </div>
  );
}
