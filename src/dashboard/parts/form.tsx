import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Submit } from './basics.js';
import { Problem } from './states.js';

interface FormProps {
  /** Of the button that submits it. */
  label: string;
  isOff?: boolean;
  aside?: ComponentChildren;
  onSubmit(): Promise<unknown>;
  onCancel?: (() => void) | undefined;
  children: ComponentChildren;
}

/** Sends once at a time. If the server refuses, it says why and keeps what was typed. */
export function Form({ isOff, onSubmit, children, ...foot }: FormProps): VNode {
  const [state, setState] = useState<{ isSending?: true; error?: string }>({});
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    setState({ isSending: true });
    onSubmit().then(
      () => setState({}),
      (error: Error) => setState({ error: error.message }),
    );
  };
  return (
    <form class="stack" onSubmit={submit}>
      {children}
      {state.error && <Problem text={state.error} />}
      <Submit isOff={isOff || state.isSending} {...foot} />
    </form>
  );
}
