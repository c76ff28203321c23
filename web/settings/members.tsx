import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Invitation, Member, NewInvitation, Role } from '../../workers/contract/accounts.ts';
import { api, getAll } from '../lib/api.ts';
import { useAction, useLoad } from '../lib/async.ts';
import { me, refreshMe } from '../lib/me.ts';
import { Button } from '../ui/button.tsx';
import { Snippet } from '../ui/copy.tsx';
import { confirm } from '../ui/dialog.tsx';
import { Form, SelectField } from '../ui/field.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Card } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { Ago } from '../ui/time.tsx';
import { Tag } from '../ui/verdict.tsx';

const ROLES = [
  { value: 'member', label: 'Member' },
  { value: 'owner', label: 'Owner' },
] as const;

function MemberRow({ member, onChanged }: { member: Member; onChanged: () => void }): VNode {
  const { user, workspace } = me();
  const path = `/workspaces/${workspace.id}/members/${member.id}`;
  const isMe = member.id === user?.id;
  const mayManage = workspace.role === 'owner';
  const verb = isMe ? 'Leave' : 'Remove';
  const change = useAction(async (role: string | null) => {
    await (role === null ? remove() : api.patch(path, { role }));
    if (isMe) await refreshMe();
    onChanged();
  });

  async function remove(): Promise<void> {
    const title = isMe ? `Leave ${workspace.name}?` : `Remove ${member.name}?`;
    const body = `The API tokens and invitations that ${isMe ? 'you' : 'they'} made here are revoked too. Share links, monitors and stored credentials stay with the workspace.`;
    if (await confirm({ title, body, action: verb, danger: true })) await api.delete(path);
  }

  return (
    <li>
      <div class="grow">
        <p class="truncate">
          <strong>{member.name}</strong> {isMe && <Tag tone="info">you</Tag>}
        </p>
        <p class="muted small truncate">{member.email}</p>
        <ErrorNotice error={change.error} />
      </div>
      {mayManage ? (
        <select
          aria-label={`Role of ${member.name}`}
          value={member.role}
          onChange={({ currentTarget: { value: role } }) => change.run(role)}
        >
          {ROLES.map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      ) : (
        <Tag>{member.role}</Tag>
      )}
      {(mayManage || isMe) && (
        <Button
          variant="danger"
          aria-label={isMe ? 'Leave the workspace' : `Remove ${member.name}`}
          onClick={() => change.run(null)}
        >
          {verb}
        </Button>
      )}
    </li>
  );
}

export function Members(): VNode {
  const members = useLoad((signal) => getAll<Member>(`/workspaces/${me().workspace.id}/members`, 'members', signal));
  return (
    <Card
      title="Members"
      lead="All of them share its sessions, monitors and connections. Owners decide who is in."
      flush
    >
      <Loaded load={members}>
        {(all) => (
          <ul class="entries">
            {all.map((member) => (
              <MemberRow key={member.id} member={member} onChanged={members.reload} />
            ))}
          </ul>
        )}
      </Loaded>
    </Card>
  );
}

export function Invitations(): VNode {
  const path = `/workspaces/${me().workspace.id}/invitations`;
  const open = useLoad((signal) => getAll<Invitation>(path, 'invitations', signal));
  const [role, setRole] = useState<Role>('member');
  const [made, setMade] = useState<NewInvitation>();
  const invite = useAction(async () => {
    setMade(await api.post<NewInvitation>(path, { role }));
    open.reload();
  });
  const withdraw = useAction(async (id: string) => {
    await api.delete(`${path}/${id}`);
    if (made?.id === id) setMade(undefined);
    open.reload();
  });

  return (
    <Card title="Invitations" lead="A link admits one person, works for seven days, and is shown only once.">
      <Form class="row bottom" onSubmit={invite.run}>
        <SelectField label="Join as" options={ROLES} value={role} onValue={setRole} />
        <Button type="submit" variant="primary" icon="link" busy={invite.busy}>
          Make an invitation link
        </Button>
      </Form>
      <ErrorNotice error={invite.error ?? withdraw.error ?? open.error} />
      {made && <Snippet text={made.url} label="the invitation link" />}
      {open.data?.map(({ id, role: offered, expires_at }) => (
        <div key={id} class="row between">
          <p class="muted">
            An unused link for one {offered}, which expires <Ago time={expires_at} />
          </p>
          <Button small onClick={() => withdraw.run(id)}>
            Withdraw
          </Button>
        </div>
      ))}
    </Card>
  );
}
