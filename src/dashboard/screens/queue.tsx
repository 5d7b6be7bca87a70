import type { VNode } from 'preact';
import type { Answers } from '../../server/answers.js';
import { useAnswer } from '../api.js';
import { counted, number, rounded, shortUrl } from '../format.js';
import { Card, Line } from '../parts/basics.js';
import { PageLink, When } from '../parts/cells.js';
import { Answer, Empty, Title } from '../parts/states.js';

const shownOf = (shown: number, total: number): string =>
  `${shown < total ? `The first ${number(shown)} of ` : ''}${counted(total, 'page')}`;

export function QueueScreen(): VNode {
  const queue = useAnswer('queue', { limit: 100 }, { every: 3000 });
  return (
    <>
      <Title>Queue</Title>
      <Answer of={queue} waiting="Working out the order…">
        {(value) => (
          <div class="columns">
            <FirstVisits {...value} />
            <Revisits {...value} />
          </div>
        )}
      </Answer>
    </>
  );
}

function FirstVisits({ strategy, scoreMeaning, total, pages }: Answers['queue']): VNode {
  const orderedBy = strategy === 'own' ? "a program's own strategy" : strategy;
  const best = Math.max(...pages.map(({ score }) => score));
  return (
    <Card title="First visits" aside={`${shownOf(pages.length, total)}, by ${orderedBy}`}>
      {total === 0 && <Empty title="Every page that was found has been visited" />}
      {pages.length > 0 && (
        <>
          <p class="muted">A page's score is {scoreMeaning}.</p>
          <table>
            <thead>
              <tr>
                <th class="number">Place</th>
                <th>Page</th>
                <th class="number wide">Depth</th>
                <th class="number">Score</th>
              </tr>
            </thead>
            <tbody>
              {pages.map(({ url, score, depth, foundOn }, index) => (
                <tr key={url}>
                  <td class="number muted">{index + 1}</td>
                  <td class="main">
                    <PageLink url={url} />
                    {foundOn && <small class="note">from {shortUrl(foundOn)}</small>}
                  </td>
                  <td class="number wide">{depth}</td>
                  <td class="number">
                    {rounded(score)}
                    <span class="bar" style={{ width: `${(100 * score) / (best || 1)}%` }} />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </>
      )}
    </Card>
  );
}

function Revisits({ revisits, revisitTotal }: Answers['queue']): VNode {
  return (
    <Card title="Revisits" aside={`${shownOf(revisits.length, revisitTotal)}, soonest first`}>
      {revisits.length === 0 && (
        <Empty title="None is planned yet">A page gets its next visit once it has had its first.</Empty>
      )}
      <ul class="rows">
        {revisits.map(({ url, title, at }) => (
          <Line key={url} aside={<When at={at} isPlan />}>
            {' '}
            <PageLink url={url} title={title} />
          </Line>
        ))}
      </ul>
    </Card>
  );
}
