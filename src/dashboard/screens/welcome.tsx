import type { VNode } from 'preact';
import { AddSite } from '../parts/add-site.js';
import { Title, Waiting } from '../parts/states.js';

export function Welcome({ isStarting }: { isStarting: boolean }): VNode {
  return (
    <section class="card narrow">
      <Title>Watch your first site</Title>
      <p class="muted">
        freshet renders its pages, keeps their content without menus and ads, and shows you the words that change. It
        needs no selectors and no timers.
      </p>
      {isStarting ? <Waiting text="Starting the crawl…" /> : <AddSite isFirst />}
    </section>
  );
}
