import type { VNode } from 'preact';
import type { Answers, Rule } from '../../server/answers.js';
import { send, useAnswer } from '../api.js';
import { counted, shortUrl } from '../format.js';
import { pageHref } from '../location.js';
import { Button } from '../parts/basics.js';
import { Answer, Empty, Title } from '../parts/states.js';
import { act } from '../parts/toasts.js';

const MEANINGS: Readonly<Record<string, string>> = {
  content: 'The content is',
  ignore: 'Ignores the region',
  ignoreText: 'Ignores the text',
  minChange: 'The least change is',
  waitFor: 'Waits for',
  minInterval: 'Visits at most every',
  maxInterval: 'Visits at least every',
};

export function RulesScreen(): VNode {
  const list = useAnswer('rules');
  const lost = useAnswer('overview').value?.crawl?.lostRules ?? [];
  return (
    <>
      <Title>Rules</Title>
      <Answer of={list}>
        {({ rules }) => (
          <section class="card">
            {rules.length === 0 && (
              <Empty title="No rules, and most sites need none">
                To make one, open a change and choose “Ignore changes like this”, or click a page's regions.
              </Empty>
            )}
            <ul class="rows">
              {rules.map((rule, index) => (
                <RuleRow
                  key={JSON.stringify(rule)}
                  rule={rule}
                  number={index + 1}
                  lost={lost.filter(({ match }) => match === rule.match)}
                />
              ))}
            </ul>
          </section>
        )}
      </Answer>
    </>
  );
}

type Lost = Answers['status']['lostRules'];

function RuleRow({ rule, number, lost }: { rule: Rule; number: number; lost: Lost }): VNode {
  const { match, ...overrides } = rule;
  const undo = (): Promise<unknown> => send('rules', rule, 'POST', { number });
  const remove = (): void => act(send('rules', rule, 'DELETE'), { text: 'The rule is removed.', undo });
  return (
    <li class="line">
      <div class="rule">
        <strong>{match}</strong>
        {Object.entries(overrides).flatMap(([name, values]) =>
          [values ?? []].flat().map((value) => (
            <p key={`${name} ${value}`}>
              <span class="muted">{MEANINGS[name]}</span> <code>{value}</code>
            </p>
          )),
        )}
        {lost
          .filter(({ field, value }) => [rule[field]].flat().includes(value))
          .map(({ value, holds, pages, example }) => (
            <p key={value} class="notice bad">
              <span>
                <code>{value}</code> {holds === null ? 'no longer matches' : `now matches “${holds}”`} on{' '}
                {counted(pages, 'page')}, such as <a href={pageHref(example)}>{shortUrl(example)}</a>.
              </span>
            </p>
          ))}
      </div>
      <Button aria-label={`Remove the rule for ${match}`} onClick={remove}>
        Remove
      </Button>
    </li>
  );
}
