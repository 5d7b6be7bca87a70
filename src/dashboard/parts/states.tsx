import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Loaded } from '../api.js';
import { Button } from './basics.js';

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

export function Problem({ text, onRetry }: { text: string; onRetry?(): void }): VNode {
  return (
    <p class="notice bad" role="alert">
      <span>{text}</span>
      {onRetry && <Button onClick={onRetry}>Try again</Button>}
    </p>
  );
}

interface AnswerProps<Value> {
  of: Loaded<Value>;
  waiting?: string;
  children(value: Value): ComponentChildren;
}

/** Shows an answer, or why there is none. `App` alone reports an unreachable server, so that it is said once. */
export function Answer<Value>({ of, waiting, children }: AnswerProps<Value>): VNode {
  return (
    <>
      {of.error && of.error.status !== 0 && <Problem text={of.error.message} onRetry={of.reload} />}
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
