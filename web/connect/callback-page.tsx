import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ConnectReply } from '../../workers/contract/connections.ts';
import { api } from '../lib/api.ts';
import { useLoad } from '../lib/async.ts';
import { me, refreshMe } from '../lib/me.ts';
import { Button, LinkButton } from '../ui/button.tsx';
import { Snippet } from '../ui/copy.tsx';
import { FailureCard, Notice } from '../ui/notice.tsx';
import { Card, Page } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { ConnectDialog } from './connect-dialog.tsx';
import { Handshake, HandshakeRequests } from './handshake.tsx';
import { closeSignIn, type OpenSignIn, openSignIn } from './sign-in.ts';

/** Where a store's consent page sends people back to. */
export function CallbackPage(): VNode {
  const [{ signIn, url }] = useState(() => ({ signIn: openSignIn(), url: location.href }));
  return (
    <Page title={signIn ? `Connect to ${signIn.domain}` : 'Connect to a store'} width="narrow">
      {signIn && url.includes('?') ? <Finishing signIn={signIn} url={url} /> : <NoSignIn url={url} />}
    </Page>
  );
}

function NoSignIn({ url }: { url: string }): VNode {
  return (
    <Notice>
      <p>
        No sign-in is open in this browser. Your connections are in <a href="/settings/connections">Settings</a>.
      </p>
      {url.includes('?') && (
        <>
          <p>
            If you started one through the API, post this address to <code>/api/v1/connections/ID/callback</code>:
          </p>
          <Snippet label="this address" text={url} />
        </>
      )}
    </Notice>
  );
}

function Finishing({ signIn, url }: { signIn: OpenSignIn; url: string }): VNode {
  const [retrying, setRetrying] = useState(false);
  const load = useLoad(async () => {
    const { workspaceId } = signIn;
    // Moving to the workspace where it began draws this page anew, and that one finishes it.
    if (workspaceId !== me().workspace.id && (await refreshMe(workspaceId)).workspace.id === workspaceId)
      return new Promise<never>(() => {});
    const reply = await api.post<ConnectReply>(`/connections/${encodeURIComponent(signIn.id)}/callback`, { url });
    if (reply.failure?.code !== 'state_mismatch') closeSignIn();
    // The code is spent, and has no business in the history.
    history.replaceState(null, '', location.pathname);
    return reply;
  });
  return (
    <Loaded load={load}>
      {({ failure, steps, exchanges }) => (
        <>
          {failure ? (
            <FailureCard failure={failure} />
          ) : (
            <Notice tone="pass">
              <p>Connected. This workspace's requests to {signIn.domain} now carry the token.</p>
            </Notice>
          )}
          <Card title="Handshake">
            <Handshake steps={steps} />
            <HandshakeRequests exchanges={exchanges} />
          </Card>
          <div class="row">
            {failure && (
              <Button variant="primary" onClick={() => setRetrying(true)}>
                Try again
              </Button>
            )}
            <LinkButton variant={failure ? undefined : 'primary'} href={signIn.returnTo}>
              Back to where you were
            </LinkButton>
          </div>
          {retrying && (
            <ConnectDialog domain={signIn.domain} returnTo={signIn.returnTo} onClose={() => setRetrying(false)} />
          )}
        </>
      )}
    </Loaded>
  );
}
