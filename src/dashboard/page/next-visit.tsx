import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Answers } from '../../server/answers.js';
import { useAnswer } from '../api.js';
import { counted, dateTime, number, rounded, sentence, shortUrl } from '../format.js';
import { pageHref } from '../location.js';
import { Card } from '../parts/basics.js';
import { When } from '../parts/cells.js';
import { Answer } from '../parts/states.js';

export function NextVisit({ page: { url, nextVisitAt, state } }: { page: Answers['page'] }): VNode {
  const why = useAnswer('why', { url });
  const isStale = why.value !== undefined && why.value.nextVisitAt !== nextVisitAt;
  // `why` is a slow query, so it is asked again only when the next visit has moved.
  useEffect(() => void (isStale && why.reload()), [nextVisitAt]);
  return (
    <Card title="Next visit">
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
    </Card>
  );
}

function factsOf(why: Answers['why']): [string, ComponentChildren][] {
  const { nextVisitReason, changeRate, evidence, policy, placeInQueue, score, scoreMeaning, noRevalidate } = why;
  const step = why.found.at(-1);
  const isPage = step?.how === 'link' || step?.how === 'redirect';
  const from = step?.from && (isPage ? <a href={pageHref(step.from)}>{shortUrl(step.from)}</a> : shortUrl(step.from));
  const basis = `by the ${policy} policy${evidence ? `: ${evidence}` : ''}`;
  const how = noRevalidate ? `By a render, because ${noRevalidate}` : 'Without a render, if its data is unchanged';
  return [
    ['Why then', nextVisitReason && sentence(nextVisitReason)],
    ['Place in the queue', placeInQueue && number(placeInQueue)],
    ['Expected changes', changeRate !== null && `${rounded(changeRate)} a day, ${basis}`],
    ['How', why.state === 'ok' && how],
    ['Found', from ? [`By a ${step?.how} from `, from] : 'As a seed'],
    ['Score', score !== null && `${rounded(score)}, with ${counted(why.linksIn, 'link')} to it: ${scoreMeaning}`],
  ];
}
