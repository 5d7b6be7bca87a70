import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Answers, Rule } from '../../server/answers.js';
import { send, useAnswer } from '../api.js';
import { counted, shortUrl } from '../format.js';
import { Line, Submit } from '../parts/basics.js';
import { When } from '../parts/cells.js';
import { Waiting } from '../parts/states.js';
import { act } from '../parts/toasts.js';

/** One way to write the rule. */
export interface Offer {
  readonly label: string;
  readonly field: 'content' | 'ignore' | 'ignoreText';
  readonly values: readonly string[];
}

const TYPING_PAUSE = 300;
const LINES_SHOWN = 5;

function patternsFor(url: string): Map<string, string> {
  const { origin } = new URL(url);
  const folder = url.replace(/\?.*/, '').replace(/[^/]*$/, '*');
  return new Map([
    [url, 'This page'],
    [folder, `The pages under ${shortUrl(folder.slice(origin.length, -1))}`],
    [`${origin}/*`, 'The whole site'],
  ]);
}

/** Lets a person choose, edit and try a rule before it is saved. */
export function RuleForm({ url, offers, onClose }: { url: string; offers: readonly Offer[]; onClose(): void }): VNode {
  const [offer, setOffer] = useState(offers[0] as Offer);
  const [text, setText] = useState(offer.values.join('\n'));
  const [settled, settle] = useState(text);
  const [match, setMatch] = useState(url);
  useEffect(() => {
    const timer = setTimeout(() => settle(text), TYPING_PAUSE);
    return () => clearTimeout(timer);
  }, [text]);

  const values = settled.split('\n').flatMap((line) => line.trim() || []);
  const rule: Rule = { match, [offer.field]: values };
  const preview = useAnswer('rules/preview', {}, { body: { url, rule }, isOff: values.length === 0 });
  const isReady = values.length > 0 && settled === text && !preview.isLoading && !preview.error;
  const choose = (chosen: Offer): void => {
    setOffer(chosen);
    for (const set of [setText, settle]) set(chosen.values.join('\n'));
  };
  const save = (event: SubmitEvent): void => {
    event.preventDefault();
    onClose();
    const saving = send('rules', rule);
    act(saving, {
      text: 'The rule is saved, and holds from the next visit.',
      undo: async () => (await saving).isNew && send('rules', rule, 'DELETE'),
    });
  };
  return (
    <form class="stack" onSubmit={save}>
      {offers.length > 1 && (
        <fieldset aria-label="What the rule covers">
          {offers.map((one) => (
            <label key={one.label}>
              <input type="radio" name="offer" checked={one.label === offer.label} onChange={() => choose(one)} />
              {one.label}
            </label>
          ))}
        </fieldset>
      )}
      <label>
        {offer.field === 'ignoreText' ? 'Text, with * for any words, or a /regular expression/' : 'CSS selector'}
        <textarea
          rows={Math.min(text.split('\n').length, 6)}
          value={text}
          spellcheck={false}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
        />
      </label>
      <label>
        Applies to
        <select value={match} onChange={({ currentTarget }) => setMatch(currentTarget.value)}>
          {[...patternsFor(url)].map(([pattern, label]) => (
            <option key={pattern} value={pattern}>
              {label}
            </option>
          ))}
        </select>
      </label>
      <section
        class="preview stack"
        aria-label="Preview"
        aria-live="polite"
        aria-busy={values.length > 0 && preview.isLoading}
      >
        {values.length === 0 ? (
          <p class="muted">Type what to look for.</p>
        ) : preview.error ? (
          <p class="notice bad">{preview.error.message}</p>
        ) : preview.value ? (
          <Preview {...preview.value} />
        ) : (
          <Waiting />
        )}
      </section>
      <Submit label="Save rule" isOff={!isReady} onCancel={onClose} />
    </form>
  );
}

function Preview({ pages, dropped, gained, masked, changes }: Answers['rules/preview']): VNode {
  const silenced = changes.filter(({ isSilenced }) => isSilenced);
  const hidden = <strong>{`${silenced.length} of the latest ${counted(changes.length, 'change')}`}</strong>;
  const groups: [string, VNode[]][] = [
    ['Kept, but what matches is no longer compared', masked.map((line) => <mark key={line}>{line}</mark>)],
    ['Leaves the content', dropped.map((line) => <del key={line}>{line}</del>)],
    ['Joins the content', gained.map((line) => <ins key={line}>{line}</ins>)],
  ];
  return (
    <>
      <p>
        It applies to <strong>{counted(pages, 'page')}</strong>
        {changes.length > 0 && [', and would have hidden ', hidden]}.
      </p>
      {groups.every(([, lines]) => lines.length === 0) && (
        <p class="muted">It makes no difference to this page as it is now.</p>
      )}
      {groups.map(
        ([title, lines]) =>
          lines.length > 0 && (
            <div key={title}>
              <h3>{title}</h3>
              {lines.slice(0, LINES_SHOWN).map((line, index) => (
                <p key={`${title} ${index}`} class="spans clipped">
                  {line}
                </p>
              ))}
              {lines.length > LINES_SHOWN && (
                <small class="muted">and {counted(lines.length - LINES_SHOWN, 'more line')}</small>
              )}
            </div>
          ),
      )}
      {silenced.length > 0 && (
        <div>
          <h3>Would not have been reported</h3>
          {silenced.slice(0, LINES_SHOWN).map(({ url, title, at }) => (
            <Line key={url + at} as="p" aside={<When at={at} />}>
              {' '}
              <bdi class="clipped">{title || shortUrl(url)}</bdi>
            </Line>
          ))}
        </div>
      )}
    </>
  );
}
