import type { VNode } from 'preact';
import { Title } from '../parts/states.js';
import { AddWatch } from '../watch/add-watch.js';

export function Welcome(): VNode {
  return (
    <section class="card narrow">
      <Title>Watch your first site</Title>
      <p class="muted">
        freshet renders its pages, keeps their content without menus and ads, and shows you the words that change. It
        needs no selectors and no timers.
      </p>
      <AddWatch />
    </section>
  );
}
