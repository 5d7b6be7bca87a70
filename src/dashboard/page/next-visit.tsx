import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Answers } from '../../server/answers.js';
import { useAnswer } from '../api.js';
import { counted, dateTime, number, rounded, sentence, shortUrl } from '../format.js';
import { pageHref } from '../location.js';
import { When } from '../parts/cells.js';
import { Answer } from '../parts/states.js';

export function NextVisit({ page: { url, nextVisitAt, state } }: { page: Answers['page'] }): VNode {
  const why = useAnswer('why', { url });
  const isStale = why.value !== undefined && why.value.nextVisitAt !== nextVisitAt;
  // It takes a replay of the crawl, so it is asked only for a new plan.
  useEffect(() => void (isStale && why.reload()), [nextVisitAt]);
  return (
    <section class="card" aria-label="Next visit">
      <h2>Next visit</h2>
      <p class="large">
        {nextVisitAt ? <When at={nextVisitAt} isPlan /> : state === 'queued' ? 'In the queue' : 'None is planned'}
        {nextVisitAt && <small>{dateTime(nextVisitAt)}</small>}
      </p>
      <Answer of={why} waiting="Working out why…">
        {(value) => (
          <dl>
            {factsOf(value).map(
              ([name, fact]) =>
                fact && (
                  <div key={name}>
                    <dt>{name}</dt>
                    <dd>{fact}</dd>
                  </div>
                ),
            )}
          </dl>
        )}
      </Answer>
    </section>
  );
}

function factsOf(why: Answers['why']): [string, ComponentChildren][] {
  const {
    nextVisitReason,
    changeRate,
    evidence,
    policy,
    placeInQueue,
    score,
    scoreMeaning,
    linksIn,
    noRevalidate,
    state,
  } = why;
  const step = why.found.at(-1);
  const isPage = step?.how === 'link' || step?.how === 'redirect';
  return [
    ['Why then', nextVisitReason && sentence(nextVisitReason)],
    ['Place in the queue', placeInQueue && number(placeInQueue)],
    [
      'Expected changes',
      changeRate !== null && `${rounded(changeRate)} a day, by the ${policy} policy${evidence ? `: ${evidence}` : ''}`,
    ],
    [
      'How',
      state === 'ok' &&
        (noRevalidate ? `By a render, because ${noRevalidate}` : 'Without a render, if its data is unchanged'),
    ],
    [
      'Found',
      step?.from ? (
        <>
          By a {step.how} from {isPage ? <a href={pageHref(step.from)}>{shortUrl(step.from)}</a> : shortUrl(step.from)}
        </>
      ) : (
        'As a seed'
      ),
    ],
    ['Score', score !== null && `${rounded(score)}, with ${counted(linksIn, 'link')} to it: ${scoreMeaning}`],
  ];
}
