import type { VNode } from 'preact';
import type { Answers } from '../../server/answers.js';
import { useAnswer } from '../api.js';
import { counted, rounded, shortUrl } from '../format.js';
import { PageLink, When } from '../parts/cells.js';
import { Answer, Empty, Title } from '../parts/states.js';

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
  const best = Math.max(...pages.map(({ score }) => score));
  return (
    <section class="card" aria-label="First visits">
      <header>
        <h2>First visits</h2>
        <span class="muted">
          {counted(total, 'page')}, by {strategy === 'own' ? "a program's own strategy" : strategy}
        </span>
      </header>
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
    </section>
  );
}

function Revisits({ revisits }: Answers['queue']): VNode {
  return (
    <section class="card" aria-label="Revisits">
      <header>
        <h2>Revisits</h2>
        <span class="muted">soonest first</span>
      </header>
      {revisits.length === 0 && (
        <Empty title="None is planned yet">A page gets its next visit once it has had its first.</Empty>
      )}
      <ul class="rows">
        {revisits.map(({ url, title, at }) => (
          <li key={url} class="line">
            <PageLink url={url} title={title} />
            <span class="aside">
              <When at={at} isPlan />
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}
