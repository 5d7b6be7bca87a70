import type { VNode } from 'preact';
import type { Rule } from '../../server/answers.js';
import { send, useAnswer } from '../api.js';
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
  const remove = (rule: Rule, number: number): Promise<boolean> =>
    act(send('rules', rule, 'DELETE'), {
      text: 'The rule is removed.',
      undo: () => send('rules', rule, 'POST', { number }),
    });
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
              {rules.map((rule, index) => {
                const { match, ...overrides } = rule;
                return (
                  <li key={JSON.stringify(rule)} class="line">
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
                    <button
                      type="button"
                      aria-label={`Remove the rule for ${match}`}
                      onClick={() => remove(rule, index + 1)}
                    >
                      Remove
                    </button>
                  </li>
                );
              })}
            </ul>
          </section>
        )}
      </Answer>
    </>
  );
}
