import type { ComponentChildren, ComponentProps, VNode } from 'preact';

export function Button(props: ComponentProps<'button'>): VNode {
  return <button type="button" {...props} />;
}

interface SubmitProps {
  label: string;
  isOff?: boolean;
  aside?: ComponentChildren;
  onCancel?(): void;
}

/** The buttons at the foot of a form. */
export function Submit({ label, isOff, aside, onCancel }: SubmitProps): VNode {
  return (
    <div class="actions">
      {aside}
      {onCancel && <Button onClick={onCancel}>Cancel</Button>}
      <button type="submit" class="primary" disabled={isOff}>
        {label}
      </button>
    </div>
  );
}

interface WithAside {
  /** Shown at the far end of the line. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, aside, children }: WithAside & { title: string }): VNode {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside && <span class="muted">{aside}</span>}
      </header>
      {children}
    </section>
  );
}

export function Line({ as: Tag = 'li', aside, children, ...rest }: WithAside & { as?: 'li' | 'p' | 'div' }): VNode {
  return (
    <Tag class="line" {...rest}>
      {children}
      <span class="aside">{aside}</span>
    </Tag>
  );
}
