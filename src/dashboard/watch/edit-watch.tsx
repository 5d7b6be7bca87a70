import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { WatchSummary } from '../../server/answers.js';
import { send } from '../api.js';
import { Form } from '../parts/form.js';
import { tell } from '../parts/toasts.js';
import { changedSettings, draftOf, linesOf } from './fields.js';
import { Input } from './input.js';
import { SettingsInputs } from './settings-inputs.js';

export function EditWatch({ watch, onClose }: { watch: WatchSummary; onClose(): void }): VNode {
  const listed = watch.seeds.join('\n');
  const [typed, setTyped] = useState(listed);
  const [draft, setDraft] = useState(() => draftOf(watch.settings));
  const save = async (): Promise<void> => {
    const seeds = typed === listed ? undefined : linesOf(typed);
    await send('watch', { ...changedSettings(draft, watch.settings), seeds }, 'PATCH', { name: watch.name });
    onClose();
    tell({ text: `“${watch.name}” is saved.` });
  };
  return (
    <Form label="Save" isOff={linesOf(typed).length === 0} onSubmit={save} onCancel={onClose}>
      <Input field={{ label: 'Addresses, one a line', control: 'lines' }} value={typed} onChange={setTyped} />
      <SettingsInputs watch={watch.name} draft={draft} onEdit={setDraft} />
    </Form>
  );
}
