import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { signIn } from '../api.js';
import { Form } from '../parts/form.js';
import { Title } from '../parts/states.js';

export function SignIn(): VNode {
  const [token, setToken] = useState('');
  return (
    <main>
      <section class="card narrow">
        <Title>This dashboard needs its token</Title>
        <p class="muted">It is the value of FRESHET_TOKEN, or of --token, where the server was started.</p>
        <Form label="Open" onSubmit={() => signIn(token.replace(/[^!-~]/g, ''))}>
          <label>
            Token
            <input
              type="password"
              required
              autocomplete="current-password"
              value={token}
              onInput={({ currentTarget }) => setToken(currentTarget.value)}
            />
          </label>
        </Form>
      </section>
    </main>
  );
}
