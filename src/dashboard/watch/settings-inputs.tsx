import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { hasToken } from '../api.js';
import { type Draft, FIELD_GROUPS, type Field, type FieldGroup, linesOf, MAIN_FIELDS } from './fields.js';

interface Editing {
  draft: Draft;
  onEdit(draft: Draft): void;
}

export function SettingsInputs(editing: Editing): VNode {
  return (
    <>
      <Inputs fields={MAIN_FIELDS} {...editing} />
      <div>
        {FIELD_GROUPS.map((group) => (
          <Group key={group.title} group={group} {...editing} />
        ))}
      </div>
    </>
  );
}

function Group({ group: { title, hint, fields }, ...editing }: Editing & { group: FieldGroup }): VNode {
  const set = fields.filter(({ name, initial = '' }) => editing.draft[name] !== initial).length;
  return (
    <details class="group">
      <summary>
        {title} {set > 0 && <span class="badge info">{set} set</span>}
      </summary>
      {hint && <p class="muted">{hint}</p>}
      <Inputs fields={fields.filter(({ needsToken }) => !needsToken || hasToken())} {...editing} />
    </details>
  );
}

function Inputs({ fields, draft, onEdit }: Editing & { fields: readonly Field[] }): VNode {
  return (
    <div class="fields">
      {fields.map((field) => (
        <Input
          key={field.name}
          field={field}
          value={draft[field.name] ?? ''}
          onChange={(text) => onEdit({ ...draft, [field.name]: text })}
        />
      ))}
    </div>
  );
}

interface InputProps {
  field: Omit<Field, 'name'>;
  value: string;
  onChange(text: string): void;
}

export function Input({ field: { label, control, options = [], placeholder }, value, onChange }: InputProps): VNode {
  // A value that was set elsewhere, such as a budget, stays on offer.
  const [first] = useState(value);
  const offered = options.some(([option]) => option === first) ? options : [[first, first], ...options];
  const onInput = ({ currentTarget }: { currentTarget: { value: string } }): void => onChange(currentTarget.value);
  const typed = { value, onInput, placeholder, autocomplete: 'off', autocapitalize: 'off', spellcheck: false } as const;
  if (control === 'switch')
    return (
      <label class="switch whole">
        <input type="checkbox" checked={value === 'on'} onChange={() => onChange(value === 'on' ? '' : 'on')} />
        {label}
      </label>
    );
  if (control === 'menu')
    return (
      <label>
        {label}
        <select value={value} onChange={onInput}>
          {offered.map(([option, text]) => (
            <option key={option} value={option}>
              {text}
            </option>
          ))}
        </select>
      </label>
    );
  if (control === 'lines')
    return (
      <label class="whole">
        {label}
        <textarea rows={Math.min(linesOf(value).length + 1, 8)} {...typed} />
      </label>
    );
  return (
    <label>
      {label}
      <input {...typed} inputMode={control === 'number' ? 'numeric' : 'text'} />
    </label>
  );
}
