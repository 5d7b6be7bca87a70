import type { ComponentChildren, ComponentProps, VNode } from 'preact';

export function Button(props: ComponentProps<'button'>): VNode {
  return <button type="button" {...props} />;
}

/** The buttons at the foot of a form. */
export function Submit({ label, isOff, onCancel }: { label: string; isOff?: boolean; onCancel?(): void }): VNode {
  return (
    <div class="actions">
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
