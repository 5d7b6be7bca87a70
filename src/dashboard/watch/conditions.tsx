import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { send, useAnswer } from '../api.js';
import { counted, number } from '../format.js';
import { When } from '../parts/cells.js';
import { Form } from '../parts/form.js';
import { tell } from '../parts/toasts.js';
import { CONDITIONS, linesOf } from './fields.js';
import { Input } from './input.js';

const TYPING_PAUSE = 300;
const SHOWN = 5;

/** Which of a watch's past changes some conditions would have sent. */
export function ConditionsPreview({
  typed,
  watch,
  match,
}: {
  typed: string;
  watch: string;
  match?: string;
}): VNode | null {
  const [settled, settle] = useState({ typed, match });
  useEffect(() => {
    const timer = setTimeout(() => settle({ typed, match }), TYPING_PAUSE);
    return () => clearTimeout(timer);
  }, [typed, match]);
  const when = linesOf(settled.typed);
  const body = { when, watch, match: settled.match?.trim() || undefined };
  const { value, error } = useAnswer('conditions/preview', {}, { body, isOff: when.length === 0 });
  if (when.length === 0) return null;
  const sent = value?.changes.filter(({ isSent }) => isSent) ?? [];
  return (
    <section class="preview stack" aria-label="Preview of the conditions" aria-live="polite">
      {error ? (
        <p class="notice bad">{error.message}</p>
      ) : (
        value && (
          <>
            <p class="muted">
              {value.changes.length === 0
                ? 'There are no past changes to try this on.'
                : `Of the latest ${counted(value.changes.length, 'change')}, ${number(sent.length)} would have been sent.`}
            </p>
            {sent.slice(0, SHOWN).map(({ url, at, headline }) => (
              <p key={`${url} ${at}`}>
                <bdi>{headline}</bdi>{' '}
                <small>
                  <When at={at} />
                </small>
              </p>
            ))}
          </>
        )
      )}
    </section>
  );
}

/** Makes a rule that gives some of a watch's pages conditions of their own. */
export function ConditionRuleForm({ watches, onClose }: { watches: readonly string[]; onClose(): void }): VNode {
  const [watch, setWatch] = useState(watches[0] ?? '');
  const [match, setMatch] = useState('');
  const [typed, setTyped] = useState('');
  const save = async (): Promise<void> => {
    await send('rules', { match: match.trim(), when: linesOf(typed) }, 'POST', { watch });
    onClose();
    tell({ text: 'The rule is saved.' });
  };
  return (
    <Form
      label="Save rule"
      isOff={match.trim() === '' || linesOf(typed).length === 0}
      onSubmit={save}
      onCancel={onClose}
    >
      <Input
        field={{ label: 'Watch', control: 'menu', options: watches.map((name) => [name, name]) }}
        value={watch}
        onChange={setWatch}
      />
      <Input
        field={{ label: 'Addresses like', control: 'text', placeholder: '/jobs*' }}
        value={match}
        onChange={setMatch}
      />
      <Input field={CONDITIONS.field} value={typed} onChange={setTyped} />
      <p class="muted">{CONDITIONS.hint}</p>
      <ConditionsPreview typed={typed} watch={watch} match={match} />
    </Form>
  );
}
