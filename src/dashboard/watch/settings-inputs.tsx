import type { VNode } from 'preact';
import { hasToken } from '../api.js';
import { ConditionsPreview } from './conditions.js';
import { CONDITIONS, type Draft, FIELD_GROUPS, type Field, type FieldGroup, MAIN_FIELDS } from './fields.js';
import { Input } from './input.js';

interface Editing {
  draft: Draft;
  /** The name of a watch that exists already, on whose changes conditions can be tried. */
  watch?: string;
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
      {editing.watch !== undefined && fields.includes(CONDITIONS.field) && (
        <ConditionsPreview typed={editing.draft.when ?? ''} watch={editing.watch} />
      )}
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
