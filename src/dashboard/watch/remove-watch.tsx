import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { send, useAnswer } from '../api.js';
import { counted } from '../format.js';
import { Form } from '../parts/form.js';
import { Answer } from '../parts/states.js';
import { tell } from '../parts/toasts.js';
import { Input } from './input.js';

const heldText = ({ pages, versions }: { pages: number; versions: number }): string =>
  `${counted(pages, 'page')} and ${counted(versions, 'version')}`;

export function RemoveWatch({ name, onClose }: { name: string; onClose(): void }): VNode {
  const holdings = useAnswer('watch/holdings', { name }, { isOnce: true });
  const [deletion, setDeletion] = useState('');
  const remove = async (): Promise<void> => {
    const removed = await send('DELETE watch', {}, 'DELETE', { name, delete: String(deletion === 'on') });
    onClose();
    tell({ text: `“${name}” is removed${removed.deleted ? `, with ${heldText(removed)}` : ''}.` });
  };
  return (
    <Form
      label={deletion ? 'Remove and delete' : 'Remove'}
      isOff={!holdings.value}
      onSubmit={remove}
      onCancel={onClose}
    >
      <p>Its pages are no longer visited, and its settings, rules and credentials are dropped.</p>
      <Answer of={holdings}>
        {(held) =>
          held.pages > 0 && (
            <Input
              field={{ label: `Also delete its ${heldText(held)}, for good`, control: 'switch' }}
              value={deletion}
              onChange={setDeletion}
            />
          )
        }
      </Answer>
    </Form>
  );
}
