import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import { useAction } from '../lib/async.ts';
import { me } from '../lib/me.ts';
import { Button } from '../ui/button.tsx';
import { Form, TextField } from '../ui/field.tsx';
import { ErrorNotice, Notice } from '../ui/notice.tsx';
import { toast } from '../ui/toast.tsx';
import { AccountPage } from './account-page.tsx';
import { arriveAt, auth, MIN_PASSWORD } from './auth.ts';

function AskForLink(): VNode {
  const [email, setEmail] = useState('');
  const [sent, setSent] = useState(false);
  const ask = useAction(async () => {
    await auth('request-password-reset', { email, redirectTo: '/reset-password' });
    setSent(true);
  });
  if (!me().sign_in.mail)
    return <Notice>This Cartwright cannot send mail, so only its operator can help you back in.</Notice>;
  if (sent)
    return (
      <Notice>
        <p role="status">
          If <strong>{email}</strong> has an account, a link is on its way. It works for an hour.
        </p>
      </Notice>
    );
  return (
    <Form onSubmit={ask.run}>
      <TextField label="Email" type="email" required autocomplete="email" value={email} onValue={setEmail} />
      <ErrorNotice error={ask.error} />
      <Button type="submit" variant="primary" busy={ask.busy}>
        Send a link
      </Button>
    </Form>
  );
}

function ChoosePassword({ token }: { token: string }): VNode {
  const [newPassword, setPassword] = useState('');
  const reset = useAction(async () => {
    await auth('reset-password', { token, newPassword });
    toast('Password changed. Sign in with it.');
    await arriveAt('/sign-in');
  });
  return (
    <Form onSubmit={reset.run}>
      <TextField
        label="New password"
        type="password"
        required
        minLength={MIN_PASSWORD}
        autocomplete="new-password"
        hint={`At least ${MIN_PASSWORD} characters. You are signed out everywhere.`}
        value={newPassword}
        onValue={setPassword}
      />
      <ErrorNotice error={reset.error} />
      <Button type="submit" variant="primary" busy={reset.busy}>
        Change the password
      </Button>
    </Form>
  );
}

export function ResetPage(): VNode {
  const { token, error } = useLocation().query;
  return (
    <AccountPage title="Reset your password" aside={<a href="/sign-in">Back to signing in</a>}>
      {error && <Notice tone="fail">That link has expired or been used. Ask for a new one.</Notice>}
      {token ? <ChoosePassword token={token} /> : <AskForLink />}
    </AccountPage>
  );
}
