import type { VNode } from 'preact';
import type { Rule } from '../../server/answers.js';
import { send, useAnswer } from '../api.js';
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
                <RuleRow key={JSON.stringify(rule)} rule={rule} number={index + 1} />
              ))}
            </ul>
          </section>
        )}
      </Answer>
    </>
  );
}

function RuleRow({ rule, number }: { rule: Rule; number: number }): VNode {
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
      </div>
      <Button aria-label={`Remove the rule for ${match}`} onClick={remove}>
        Remove
      </Button>
    </li>
  );
}
