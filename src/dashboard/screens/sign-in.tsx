import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { keepToken } from '../api.js';
import { Title } from '../parts/states.js';

export function SignIn(): VNode {
  const [hasTried, setTried] = useState(false);
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    keepToken(String(new FormData(event.currentTarget as HTMLFormElement).get('token')).replace(/[^!-~]/g, ''));
    // A right one takes this screen away before then.
    setTimeout(() => setTried(true), 500);
  };
  return (
    <main>
      <form class="card narrow stack" onSubmit={submit}>
        <Title>This dashboard needs its token</Title>
        <p class="muted">It is the value of FRESHET_TOKEN, or of --token, where the server was started.</p>
        <label>
          Token
          <input name="token" type="password" required autocomplete="current-password" />
        </label>
        {hasTried && (
          <p class="notice bad" role="alert">
            That is not the token.
          </p>
        )}
        <div class="actions">
          <button type="submit" class="primary">
            Open
          </button>
        </div>
      </form>
    </main>
  );
}
