import { useState } from 'preact/hooks';
import { isStatus, operator } from './api.ts';
import { Form } from './ui/actions.tsx';
import { Brand, Notice } from './ui/blocks.tsx';
import { TextField } from './ui/fields.tsx';

const WRONG = 'The server does not accept this token. `compere token` makes a new one.';

export function SignIn({ wasRefused }: { wasRefused: boolean }) {
  const [token, setToken] = useState<string>();
  const [hasTried, setHasTried] = useState(false);

  async function signIn() {
    setHasTried(true);
    const typed = token?.trim() ?? '';
    // A header cannot carry anything else.
    if (!/^[!-~]+$/.test(typed)) throw new Error(WRONG);
    await operator
      .signIn(typed)
      .catch((error) => Promise.reject(isStatus(error, 401) ? new Error(WRONG) : error));
  }

  return (
    <main class="sign-in">
      <div class="card padded stack">
        <Brand />
        <h1>Sign in to the console</h1>
        {wasRefused && !hasTried && (
          <Notice
            tone="danger"
            text="The server no longer accepts your token. `compere token` makes a new one."
          />
        )}
        <Form submit="Sign in" onSubmit={signIn}>
          <TextField
            label="API token"
            hint="`compere serve` shows it on its first start, unless you set `COMPERE_API_TOKEN`. Only this tab keeps it."
            type="password"
            autocomplete="current-password"
            required
            autofocus
            value={token}
            onChange={setToken}
          />
        </Form>
      </div>
    </main>
  );
}
