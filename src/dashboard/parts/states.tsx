import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Loaded } from '../api.js';

export function Waiting({ text = 'Loading…' }: { text?: string }): VNode {
  return (
    <p class="waiting" role="status">
      {text}
    </p>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Problem({ loaded }: { loaded: Loaded<unknown> }): VNode {
  return (
    <p class="notice bad" role="alert">
      <span>{loaded.error?.message}</span>
      <button type="button" onClick={loaded.reload}>
        Try again
      </button>
    </p>
  );
}

interface AnswerProps<Value> {
  of: Loaded<Value>;
  waiting?: string;
  children(value: Value): ComponentChildren;
}

/** Shows an answer, or why there is none. That the server is away is said once, above all else. */
export function Answer<Value>({ of, waiting, children }: AnswerProps<Value>): VNode {
  return (
    <>
      {of.error && of.error.status !== 0 && <Problem loaded={of} />}
      {of.value === undefined ? !of.error && <Waiting text={waiting} /> : children(of.value)}
    </>
  );
}

/** The screen's heading, which also names the tab. */
export function Title({ children }: { children: string }): VNode {
  useEffect(() => {
    document.title = `${children} · freshet`;
  }, [children]);
  return <h1 dir="auto">{children}</h1>;
}
