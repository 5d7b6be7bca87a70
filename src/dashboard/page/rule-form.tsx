import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Rule } from '../../server/answers.js';
import { send, useAnswer } from '../api.js';
import { shortUrl } from '../format.js';
import { Submit } from '../parts/basics.js';
import { Waiting } from '../parts/states.js';
import { act } from '../parts/toasts.js';
import { RulePreview } from './rule-preview.js';

/** One way to write the rule. */
export interface Offer {
  readonly label: string;
  readonly field: 'content' | 'ignore' | 'ignoreText';
  readonly values: readonly string[];
}

const TYPING_PAUSE = 300;

function patternsFor(url: string): Map<string, string> {
  const { origin } = new URL(url);
  const folder = url.replace(/\?.*/, '').replace(/[^/]*$/, '*');
  return new Map([
    [url, 'This page'],
    [folder, `The pages under ${shortUrl(folder.slice(origin.length, -1))}`],
    [`${origin}/*`, 'The whole site'],
  ]);
}

/** Lets a person choose, edit and try a rule before it is saved, for the watch that reads the page. */
export function RuleForm({ url, offers, onClose }: { url: string; offers: readonly Offer[]; onClose(): void }): VNode {
  const [chosen, setChosen] = useState(0);
  const offer = offers[chosen] as Offer;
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
  const choose = (index: number): void => {
    setChosen(index);
    for (const set of [setText, settle]) set(offers[index]?.values.join('\n') ?? '');
  };
  const save = (event: SubmitEvent): void => {
    event.preventDefault();
    onClose();
    const saving = send('rules', rule, 'POST', { url });
    act(saving, {
      text: 'The rule is saved.',
      undo: () => saving.then(async ({ isNew, watch }) => isNew && send('rules', rule, 'DELETE', { watch })),
    });
  };
  return (
    <form class="stack" onSubmit={save}>
      {offers.length > 1 && (
        <fieldset aria-label="What the rule covers">
          {offers.map((one, index) => (
            <label key={one.field + one.values.join()}>
              <input type="radio" name="offer" checked={index === chosen} onChange={() => choose(index)} />
              {one.label}
            </label>
          ))}
        </fieldset>
      )}
      <label>
        {offer.field === 'ignoreText' ? 'Text, with * for any words, or a /regular expression/' : 'CSS selector'}
        <textarea
          rows={Math.min(Math.max(text.split('\n').length, Math.ceil(text.length / 60)), 6)}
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
          <RulePreview {...preview.value} />
        ) : (
          <Waiting />
        )}
      </section>
      <Submit label="Save rule" isOff={!isReady} onCancel={onClose} />
    </form>
  );
}
