import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type Field, linesOf } from './fields.js';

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
