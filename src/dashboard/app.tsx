import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Answers } from '../server/answers.js';
import { type Loaded, useAnswer } from './api.js';
import { hrefOf, type Place, usePlace } from './location.js';
import { PageScreen } from './page/page.js';
import { Button } from './parts/basics.js';
import { Header } from './parts/header.js';
import { Empty, Problem, Waiting } from './parts/states.js';
import { Toasts } from './parts/toasts.js';
import { ChangesScreen } from './screens/changes.js';
import { GraphScreen } from './screens/graph.js';
import { OverviewScreen } from './screens/overview.js';
import { PagesScreen } from './screens/pages.js';
import { QueueScreen } from './screens/queue.js';
import { RulesScreen } from './screens/rules.js';
import { SignIn } from './screens/sign-in.js';
import { WatchesScreen } from './screens/watches.js';

export function App(): VNode {
  const place = usePlace();
  const [span, setSpan] = useState('1d');
  const overview = useAnswer('overview', { since: span }, { every: 1500 });
  const main = useRef<HTMLElement>(null);
  const shown = `${place.screen} ${place.query.url}`;
  const first = useRef(shown);
  // A new screen resets the scroll position and the keyboard focus, as a page load would.
  useLayoutEffect(() => {
    if (first.current === shown) return;
    first.current = '';
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [shown]);

  if (overview.error?.status === 401) return <SignIn />;
  return (
    <>
      <Button class="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </Button>
      <Header screen={place.screen} overview={overview.error ? undefined : overview.value} />
      <main ref={main} tabIndex={-1}>
        {overview.error && <Problem text={overview.error.message} onRetry={overview.reload} />}
        {overview.value?.problem && <Problem text={overview.value.problem} />}
        <Screen key={shown} place={place} overview={overview} span={span} onSpan={setSpan} />
      </main>
      <Toasts />
    </>
  );
}

interface ScreenProps {
  place: Place;
  overview: Loaded<Answers['overview']>;
  span: string;
  onSpan(span: string): void;
}

function Screen({ place: { screen, query }, overview, ...spans }: ScreenProps): VNode | null {
  if (!overview.value) return overview.error ? null : <Waiting />;
  const { crawl, isRunning } = overview.value;
  if (!crawl || screen === '') return <WatchesScreen query={query} isRunning={isRunning} />;
  switch (screen) {
    case 'overview':
      return <OverviewScreen crawl={crawl} {...spans} />;
    case 'pages':
      return <PagesScreen query={query} sites={crawl.sites.map(({ site }) => site)} />;
    case 'changes':
      return <ChangesScreen query={query} />;
    case 'queue':
      return <QueueScreen />;
    case 'graph':
      return <GraphScreen query={query} />;
    case 'rules':
      return <RulesScreen query={query} lost={crawl.lostRules} />;
    case 'page':
      return <PageScreen url={query.url ?? ''} query={query} />;
    default:
      return (
        <Empty title="There is no such screen">
          <a href={hrefOf('')}>Go to the watches</a>
        </Empty>
      );
  }
}
