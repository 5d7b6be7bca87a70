import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { send } from '../api.js';
import { Submit } from './basics.js';
import { Problem } from './states.js';
import { tell } from './toasts.js';

/** The form asks for settings only with a storage's first site, since they apply to all its sites. */
export function AddSite({ isFirst = false, onClose }: { isFirst?: boolean; onClose?: () => void }): VNode {
  const [state, setState] = useState<{ isSending?: true; error?: string }>({});
  const submit = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    const { url, scope, every, maxPages } = Object.fromEntries(new FormData(event.currentTarget as HTMLFormElement));
    setState({ isSending: true });
    try {
      await send('sites', { url: String(url).trim(), scope, every, maxPages: maxPages ? Number(maxPages) : undefined });
      tell({ text: 'Added. Its pages appear as they are visited.' });
      setState({});
      onClose?.();
    } catch (error) {
      setState({ error: (error as Error).message });
    }
  };
  return (
    <form class="stack" onSubmit={submit}>
      <label>
        Address
        <input
          name="url"
          required
          inputMode="url"
          placeholder="https://example.com/docs"
          autocomplete="off"
          spellcheck={false}
        />
      </label>
      {isFirst ? (
        <div class="fields">
          <label>
            Pages
            <select name="scope">
              <option value="host">The whole site</option>
              <option value="prefix">Those under this address</option>
              <option value="page">This page alone</option>
            </select>
          </label>
          <label>
            At most
            <input name="maxPages" type="number" min="1" placeholder="No limit" />
          </label>
          <label>
            Revisit about
            <select name="every">
              <option value="1d">Daily</option>
              <option value="1h">Hourly</option>
              <option value="10m">Every 10 minutes</option>
              <option value="7d">Weekly</option>
            </select>
          </label>
        </div>
      ) : (
        <p class="muted">It is crawled and watched under this storage's scope, page limit and revisit budget.</p>
      )}
      {state.error && <Problem text={state.error} />}
      <Submit label="Crawl and watch" isOff={state.isSending} onCancel={onClose} />
    </form>
  );
}
