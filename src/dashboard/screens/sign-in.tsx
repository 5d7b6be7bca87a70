import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { keepToken } from '../api.js';
import { Submit } from '../parts/basics.js';
import { Problem, Title } from '../parts/states.js';

export function SignIn(): VNode {
  const [hasTried, setTried] = useState(false);
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    keepToken(String(new FormData(event.currentTarget as HTMLFormElement).get('token')).replace(/[^!-~]/g, ''));
    // With the right token, this screen is gone before the timer fires.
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
        {hasTried && <Problem text="That is not the token." />}
        <Submit label="Open" />
      </form>
    </main>
  );
}
