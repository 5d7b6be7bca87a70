import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Answers, Hunk } from '../../server/answers.js';
import { useAnswer } from '../api.js';
import { counted, dateTime, number, percent, versionOptions } from '../format.js';
import { amend, type Place } from '../location.js';
import { Button } from '../parts/basics.js';
import { Choice } from '../parts/cells.js';
import { Dialog } from '../parts/dialog.js';
import { Spans } from '../parts/spans.js';
import { Answer, Empty } from '../parts/states.js';
import { Items } from './items.js';
import { type Offer, RuleForm } from './rule-form.js';

const MOST_HUNKS = 300;

export function DiffTab({ page: { url, versions }, query }: { page: Answers['page']; query: Place['query'] }): VNode {
  const to = Number(query.to ?? versions.at(-1)?.version);
  const from = Number(query.from ?? Math.max(to - 1, 1));
  const diff = useAnswer('diff', { url, from, to });
  const [ignoring, ignore] = useState<Hunk>();
  const options = versionOptions(versions);
  if (versions.at(-1)?.version === 1)
    return <Empty title="It has not changed yet">There is one version, from {dateTime(versions[0]?.at ?? 0)}.</Empty>;
  return (
    <>
      <div class="filters">
        <Choice label="From" value={from} options={options} onChoose={(version) => amend({ from: version, to })} />
        <Choice label="To" value={to} options={options} onChoose={(version) => amend({ from, to: version })} />
      </div>
      <Answer of={diff}>
        {({ headline, items, hunks, wordsAdded, wordsRemoved, share }) =>
          hunks.length === 0 ? (
            <Empty title="These two read the same" />
          ) : (
            <div class="stack">
              <p>
                <bdi>{headline}</bdi>
              </p>
              <Items items={items} />
              <p class="muted">
                {counted(wordsAdded, 'word')} added and {number(wordsRemoved)} removed, {percent(share)} of the content
              </p>
              {hunks.slice(0, MOST_HUNKS).map((hunk, index) => (
                <Passage key={`${from} ${to} ${index}`} hunk={hunk} onIgnore={() => ignore(hunk)} />
              ))}
              {hunks.length > MOST_HUNKS && (
                <p class="muted">and {counted(hunks.length - MOST_HUNKS, 'more passage')}</p>
              )}
            </div>
          )
        }
      </Answer>
      {ignoring && (
        <Dialog title="Ignore changes like this" onClose={() => ignore(undefined)}>
          {(close) => <Suggestions url={url} hunk={ignoring} onClose={close} />}
        </Dialog>
      )}
    </>
  );
}

function Passage({ hunk: { section, spans, targets }, onIgnore }: { hunk: Hunk; onIgnore(): void }): VNode {
  return (
    <section class="hunk">
      <header>
        <bdi>{section ?? 'At the top'}</bdi>
        <Button onClick={onIgnore}>Ignore changes like this</Button>
      </header>
      {spans.length > 0 && <Spans spans={spans} context={400} />}
      {targets.length > 0 && (
        <div class="targets">
          <small>Where its links and pictures point</small>
          <Spans spans={targets} context={80} />
        </div>
      )}
    </section>
  );
}

const BY_HAND: Offer = { label: 'Something else', field: 'ignoreText', values: [] };
const short = (text: string): string => (text.length > 30 ? `${text.slice(0, 30)}…` : text);

function offersFor({ kind, before, after, rules }: Answers['rules/suggest']['places'][number]): Offer[] {
  const place = [before, after].flatMap((text) => (text === '' ? [] : `“${short(text)}”`)).join(' → ');
  const inText = kind === 'figure' ? 'this figure' : kind === 'line' ? 'these wordings' : 'the words in this place';
  return rules.map(({ ignore, ignoreText }, index) => {
    if (!ignore)
      return { label: `${place}: stop comparing ${inText}`, field: 'ignoreText', values: [ignoreText ?? []].flat() };
    const box = rules[index - 1]?.ignore ? 'the whole box around it' : 'its element';
    return { label: `${place}: leave out ${box}`, field: 'ignore', values: [ignore].flat() };
  });
}

function Suggestions({ url, hunk, onClose }: { url: string; hunk: Hunk; onClose(): void }): VNode {
  return (
    <Answer of={useAnswer('rules/suggest', {}, { body: { url, hunk } })}>
      {({ places }) => {
        const offers = places.flatMap(offersFor);
        return (
          <>
            {offers.length === 0 && <p class="notice">Nothing tells this place from others on the page.</p>}
            <RuleForm url={url} offers={offers.length > 0 ? offers : [BY_HAND]} onClose={onClose} />
          </>
        );
      }}
    </Answer>
  );
}
