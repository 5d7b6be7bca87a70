import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Answers, Rule } from '../../server/answers.js';
import { send, useAnswer } from '../api.js';
import { counted, shortUrl } from '../format.js';
import { type Place, pageHref } from '../location.js';
import { Button, Card } from '../parts/basics.js';
import { Dialog } from '../parts/dialog.js';
import { Answer, Empty, Title } from '../parts/states.js';
import { act } from '../parts/toasts.js';
import { WatchChoice } from '../parts/watch-choice.js';
import { ConditionRuleForm } from '../watch/conditions.js';

const MEANINGS: Readonly<Record<string, string>> = {
  content: 'The content is',
  ignore: 'Ignores the region',
  ignoreText: 'Ignores the text',
  minChange: 'The least change is',
  waitFor: 'Waits for',
  minInterval: 'Visits at most every',
  maxInterval: 'Visits at least every',
  when: 'Sends a change when',
};

type Lost = Answers['status']['lostRules'];

export function RulesScreen({ query: { watch }, lost }: { query: Place['query']; lost: Lost }): VNode {
  const list = useAnswer('rules/all');
  const names = useAnswer('watches/names').value?.names ?? [];
  const [isAdding, setAdding] = useState(false);
  const shown = list.value?.watches.filter(({ name }) => !watch || name === watch) ?? [];
  return (
    <>
      <div class="heading">
        <Title>Rules</Title>
        <WatchChoice watch={watch} />
        <Button disabled={names.length === 0} onClick={() => setAdding(true)}>
          Add a condition
        </Button>
      </div>
      {isAdding && (
        <Dialog title="A condition for some pages" onClose={() => setAdding(false)}>
          {(close) => <ConditionRuleForm watches={watch ? [watch] : names} onClose={close} />}
        </Dialog>
      )}
      <Answer of={list}>
        {() =>
          shown.length === 0 && (
            <section class="card">
              <Empty title="No rules, and most sites need none">
                To make one, open a change and choose “Ignore changes like this”, or click a page's regions.
              </Empty>
            </section>
          )
        }
      </Answer>
      {shown.map(({ name, rules }) => (
        <Card key={name} title={name} aside={counted(rules.length, 'rule')}>
          <ul class="rows">
            {rules.map((rule, index) => (
              <RuleRow
                key={JSON.stringify(rule)}
                watch={name}
                rule={rule}
                number={index + 1}
                lost={lost.filter((one) => one.watch === name && one.match === rule.match)}
              />
            ))}
          </ul>
        </Card>
      ))}
    </>
  );
}

function RuleRow({ watch, rule, number, lost }: { watch: string; rule: Rule; number: number; lost: Lost }): VNode {
  const { match, steps, ...overrides } = rule;
  const undo = (): Promise<unknown> => send('rules', rule, 'POST', { watch, number });
  const remove = (): void => act(send('rules', rule, 'DELETE', { watch }), { text: 'The rule is removed.', undo });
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
        {steps && (
          <p>
            <span class="muted">Steps</span> <code>{JSON.stringify(steps)}</code>
          </p>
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
