import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { send, useAnswer } from '../api.js';
import { counted, watchCount } from '../format.js';
import { hrefOf } from '../location.js';
import { Button } from '../parts/basics.js';
import { Form } from '../parts/form.js';
import { Answer, Waiting } from '../parts/states.js';
import { tell } from '../parts/toasts.js';
import { changedSettings, type Draft, draftOf, linesOf } from './fields.js';
import { Input } from './input.js';
import { SeedPreview } from './seed-preview.js';
import { SettingsInputs } from './settings-inputs.js';

interface Closing {
  onClose?: (() => void) | undefined;
}

export function AddWatch({ onClose }: Closing): VNode {
  const [isList, setList] = useState(false);
  const other = (
    <Button class="link" onClick={() => setList(!isList)}>
      {isList ? 'Add one address instead' : 'Add a list instead'}
    </Button>
  );
  return isList ? <AddList other={other} onClose={onClose} /> : <AddOne other={other} onClose={onClose} />;
}

/** The address is fetched only once it is submitted, since a half-typed one belongs to someone else. */
function AddOne({ other, onClose }: Closing & { other: VNode }): VNode {
  const [typed, setTyped] = useState('');
  const [name, setName] = useState('');
  const [draft, setDraft] = useState(() => draftOf({}));
  const [asked, ask] = useState<{ url: string; draft: Draft }>();
  const { auth, header, proxy } = changedSettings(asked?.draft ?? draft, {});
  const body = { url: asked?.url, auth, header, proxy };
  const preview = useAnswer('watches/preview', {}, { body, isOff: !asked, isOnce: true });
  const isAsked = asked?.url === typed.trim();
  const seen = isAsked && !preview.isLoading ? preview.value : undefined;
  const look = (event: SubmitEvent): void => {
    event.preventDefault();
    ask({ url: typed.trim(), draft });
    preview.reload();
  };
  const add = async (): Promise<void> => {
    const watch = { ...changedSettings(draft, {}), seeds: [typed.trim()], name: name.trim() || undefined };
    const { watches } = await send('POST watches', watch);
    showAdded(`“${watches[0]?.name}” is added. Its pages appear as they are visited.`, onClose);
  };
  return (
    <div class="stack">
      <form class="address" onSubmit={look}>
        <label>
          Address
          <input
            required
            inputMode="url"
            placeholder="https://example.com/pricing"
            autocomplete="off"
            autocapitalize="off"
            spellcheck={false}
            value={typed}
            onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          />
        </label>
        <button type="submit" class={isAsked ? '' : 'primary'}>
          Preview
        </button>
      </form>
      {!isAsked ? (
        <div class="actions">
          {other}
          {onClose && <Button onClick={onClose}>Cancel</Button>}
        </div>
      ) : preview.isLoading ? (
        <Waiting text="Loading the page in a browser…" />
      ) : (
        <Answer of={preview}>{(value) => <SeedPreview preview={value} />}</Answer>
      )}
      {isAsked && (
        <Form
          label={seen?.verdict === 'failed' ? 'Watch it anyway' : 'Watch'}
          isOff={preview.isLoading || seen?.verdict === 'forbidden'}
          onSubmit={add}
          onCancel={onClose}
        >
          <Input field={{ label: 'Name', control: 'text', placeholder: seen?.name }} value={name} onChange={setName} />
          <SettingsInputs draft={draft} onEdit={setDraft} />
        </Form>
      )}
    </div>
  );
}

function AddList({ other, onClose }: Closing & { other: VNode }): VNode {
  const [typed, setTyped] = useState('');
  const [draft, setDraft] = useState(() => draftOf({ scope: 'page' }));
  const seeds = [...new Set(linesOf(typed))];
  const add = async (): Promise<void> => {
    const { watches } = await send('POST watches', { ...changedSettings(draft, {}), seeds, each: true });
    const known = seeds.length - watches.length;
    showAdded(
      `Added ${watchCount(watches.length)}${known > 0 ? `; ${counted(known, 'URL')} had one already` : ''}.`,
      onClose,
    );
  };
  return (
    <Form
      label={`Add ${watchCount(seeds.length)}`}
      isOff={seeds.length === 0}
      aside={other}
      onSubmit={add}
      onCancel={onClose}
    >
      <Input
        field={{ label: 'Addresses, one a line. Each gets a watch.', control: 'lines' }}
        value={typed}
        onChange={setTyped}
      />
      <SettingsInputs draft={draft} onEdit={setDraft} />
    </Form>
  );
}

function showAdded(text: string, onClose: Closing['onClose']): void {
  onClose?.();
  location.assign(hrefOf(''));
  tell({ text });
}
