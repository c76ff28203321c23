import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { auth, MIN_PASSWORD, startAfresh } from '../account/auth.ts';
import { api } from '../lib/api.ts';
import { useAction } from '../lib/async.ts';
import { Button } from '../ui/button.tsx';
import { confirm } from '../ui/dialog.tsx';
import { Form, TextField } from '../ui/field.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Card } from '../ui/page.tsx';
import { toast } from '../ui/toast.tsx';

function PasswordForm(): VNode {
  const [currentPassword, setCurrent] = useState('');
  const [newPassword, setNew] = useState('');
  const change = useAction(async () => {
    await auth('change-password', { currentPassword, newPassword, revokeOtherSessions: true });
    setCurrent('');
    setNew('');
    toast('Password changed');
  });
  return (
    <Form onSubmit={change.run}>
      <div class="columns">
        <TextField
          label="Current password"
          type="password"
          required
          autocomplete="current-password"
          value={currentPassword}
          onValue={setCurrent}
        />
        <TextField
          label="New password"
          type="password"
          required
          minLength={MIN_PASSWORD}
          autocomplete="new-password"
          value={newPassword}
          onValue={setNew}
        />
      </div>
      <ErrorNotice error={change.error} />
      <Button type="submit" busy={change.busy}>
        Change the password
      </Button>
    </Form>
  );
}

export function AccountSection(): VNode {
  const remove = useAction(async () => {
    const body =
      'You, your tokens, and every workspace that only you are in are deleted with all their data. This cannot be undone.';
    if (!(await confirm({ title: 'Delete your account?', body, action: 'Delete account', danger: true }))) return;
    await api.delete('/me');
    startAfresh();
  });
  return (
    <>
      <Card title="Password" lead="Changing it signs you out everywhere else. An account made with GitHub has none.">
        <PasswordForm />
      </Card>
      <Card
        title="Delete your account"
        lead="Workspaces that only you are in go with it. Those you share stay with the others."
      >
        <ErrorNotice error={remove.error} />
        <Button variant="danger" busy={remove.busy} onClick={() => remove.run()}>
          Delete my account
        </Button>
      </Card>
    </>
  );
}
