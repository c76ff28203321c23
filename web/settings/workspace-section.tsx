import type { VNode } from 'preact';
import type { Workspace } from '../../workers/contract/accounts.ts';
import { api } from '../lib/api.ts';
import { useAction } from '../lib/async.ts';
import { useDraft } from '../lib/drafts.ts';
import { me, refreshMe } from '../lib/me.ts';
import { Button } from '../ui/button.tsx';
import { confirm } from '../ui/dialog.tsx';
import { Form, TextField } from '../ui/field.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Card } from '../ui/page.tsx';
import { toast } from '../ui/toast.tsx';
import { Invitations, Members } from './members.tsx';

interface NameFormProps {
  label: string;
  action: string;
  initial?: string;
  onName: (name: string) => Promise<Workspace>;
}

function NameForm({ label, action, initial = '', onName }: NameFormProps): VNode {
  const [name, setName] = useDraft(label, '', { given: initial });
  const save = useAction(async () => {
    const { id } = await onName(name);
    if (!initial) setName(undefined);
    toast(`You are in ${(await refreshMe(id)).workspace.name}`);
  });
  return (
    <>
      <Form class="row bottom" onSubmit={save.run}>
        <div class="grow">
          <TextField label={label} required maxLength={100} value={name} onValue={setName} />
        </div>
        <Button type="submit" busy={save.busy}>
          {action}
        </Button>
      </Form>
      <ErrorNotice error={save.error} />
    </>
  );
}

function OwnersControls(): VNode {
  const { id, name } = me().workspace;
  const remove = useAction(async () => {
    const body =
      'Its sessions, results, monitors, tokens and store connections are deleted for every member. This cannot be undone.';
    if (!(await confirm({ title: `Delete ${name}?`, body, action: 'Delete workspace', danger: true }))) return;
    await api.delete(`/workspaces/${id}`);
    await refreshMe();
    toast(`${name} is deleted`);
  });
  return (
    <Card
      title="This workspace"
      actions={
        <Button variant="danger" busy={remove.busy} onClick={() => remove.run()}>
          Delete it and its data
        </Button>
      }
    >
      <ErrorNotice error={remove.error} />
      <NameForm
        label="Workspace name"
        action="Rename"
        initial={name}
        onName={(next) => api.patch(`/workspaces/${id}`, { name: next })}
      />
    </Card>
  );
}

export function WorkspaceSection(): VNode {
  const isOwner = me().workspace.role === 'owner';
  return (
    <>
      <Members />
      {isOwner && <Invitations />}
      {isOwner && <OwnersControls />}
      <Card
        title="Another workspace"
        lead="To keep a client's or a team's stores apart. Switch between them in the top bar."
      >
        <NameForm
          label="Name of the new workspace"
          action="Create"
          onName={(name) => api.post('/workspaces', { name })}
        />
      </Card>
    </>
  );
}
