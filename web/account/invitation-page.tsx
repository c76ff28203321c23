import type { VNode } from 'preact';
import { useRoute } from 'preact-iso/router';
import type { InvitationPreview, Workspace } from '../../workers/contract/accounts.ts';
import { api } from '../lib/api.ts';
import { useAction, useLoad } from '../lib/async.ts';
import { me } from '../lib/me.ts';
import { Button } from '../ui/button.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Loaded } from '../ui/states.tsx';
import { AccountLinks } from './account-links.tsx';
import { AccountPage } from './account-page.tsx';
import { arriveAt } from './auth.ts';

export function InvitationPage(): VNode {
  const path = `/invitations/${encodeURIComponent(useRoute().params.code ?? '')}`;
  const invitation = useLoad((signal) => api.get<InvitationPreview>(path, signal), [path]);
  const accept = useAction(async () => {
    const { id } = await api.post<Workspace>(`${path}/accept`);
    await arriveAt('/sessions', id);
  });
  return (
    <AccountPage title="You are invited">
      <Loaded load={invitation}>
        {({ workspace_name, role }) => (
          <>
            <p>
              Join <strong>{workspace_name}</strong> as {role === 'owner' ? 'an owner' : 'a member'}, and share its
              sessions, monitors and store connections.
            </p>
            <ErrorNotice error={accept.error} />
            {me().guest ? (
              <AccountLinks />
            ) : (
              <Button variant="primary" busy={accept.busy} onClick={() => accept.run()}>
                Join the workspace
              </Button>
            )}
          </>
        )}
      </Loaded>
    </AccountPage>
  );
}
