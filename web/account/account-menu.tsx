import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Me } from '../../workers/contract/accounts.ts';
import { asError } from '../lib/api.ts';
import { followSignIn, visitor } from '../lib/me.ts';
import { Icon } from '../ui/icon.tsx';
import { Menu } from '../ui/menu.tsx';
import { toast } from '../ui/toast.tsx';
import { AccountLinks } from './account-links.tsx';
import { arriveAt, auth, startAfresh } from './auth.ts';

function complain(error: unknown): void {
  toast(asError(error).message);
}

async function switchTo(workspaceId: string): Promise<void> {
  // An id in the address would belong to the workspace just left.
  const { pathname } = location;
  await arriveAt(pathname.startsWith('/settings') ? pathname : `/${pathname.split('/')[1]}`, workspaceId);
}

async function signOut(): Promise<void> {
  await auth('sign-out');
  startAfresh();
}

function explainMove(from: Me, to: Me): void {
  if (from.user?.id === to.user?.id) toast(`You are no longer in ${from.workspace.name}.`);
  else toast(to.user ? `You are now signed in as ${to.user.email}.` : 'You have been signed out.');
}

export function AccountMenu(): VNode | null {
  useEffect(() => followSignIn(explainMove), []);
  if (visitor.value?.mode !== 'hosted') return null;
  const { user, workspace, workspaces } = visitor.value;
  if (!user) return <AccountLinks />;
  return (
    <Menu icon="user" label={<span class="truncate account-name">{workspace.name}</span>}>
      <p class="muted small truncate">{user.email}</p>
      <hr />
      {workspaces.map(({ id, name }) => (
        <button key={id} type="button" aria-current={id === workspace.id} onClick={() => switchTo(id).catch(complain)}>
          <span class="grow truncate">{name}</span>
          {id === workspace.id && <Icon name="check" />}
        </button>
      ))}
      <hr />
      <a href="/settings/workspace">Members and workspaces</a>
      <button type="button" onClick={() => signOut().catch(complain)}>
        Sign out
      </button>
    </Menu>
  );
}
