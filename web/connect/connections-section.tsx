import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Connection, ConnectionList, DisconnectReply } from '../../workers/contract/connections.ts';
import { api } from '../lib/api.ts';
import { useAction, useLoad } from '../lib/async.ts';
import { href } from '../lib/navigation.ts';
import { Button, LinkButton } from '../ui/button.tsx';
import { confirm } from '../ui/dialog.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Card, Fold } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Ago } from '../ui/time.tsx';
import { toast } from '../ui/toast.tsx';
import { Tag } from '../ui/verdict.tsx';
import { ConnectDialog } from './connect-dialog.tsx';
import { Handshake } from './handshake.tsx';

const KINDS: Record<Connection['kind'], string> = {
  oauth: 'OAuth',
  client_credentials: 'Client credentials',
  header: 'Header',
  signature: 'Signed requests',
};

export function ConnectionsSection(): VNode {
  // A workspace keeps fewer connections than one page holds.
  const load = useLoad((signal) => api.get<ConnectionList>('/connections?limit=200', signal));
  const [asking, setAsking] = useState<{ domain?: string }>();
  const remove = useAction(async ({ id, domain, kind }: Connection) => {
    const body = `Calls, runs, audits and monitors stop using it${kind === 'oauth' ? ', and the store is asked to void its tokens' : ''}.`;
    if (
      !(await confirm({
        title: `Revoke the connection to ${domain}?`,
        body,
        action: 'Revoke connection',
        danger: true,
      }))
    )
      return;
    const { revoked } = await api.delete<DisconnectReply>(`/connections/${id}`);
    toast(revoked === false ? 'Removed here, but the store did not confirm voiding its tokens.' : 'Connection revoked');
    load.reload();
  });

  return (
    <>
      <ErrorNotice error={remove.error} />
      <Card
        title="Store connections"
        lead="Credentials for stores that want them. Everything in this workspace that visits the store uses them."
        actions={
          <Button variant="primary" onClick={() => setAsking({})}>
            Connect a store
          </Button>
        }
        flush
      >
        <Loaded load={load}>
          {({ connections }) =>
            connections.length === 0 ? (
              <Empty title="No connections yet">To see how one works, connect to members-only.flower-shop.local.</Empty>
            ) : (
              connections.map((connection) => (
                <ConnectionRow
                  key={connection.id}
                  connection={connection}
                  onRenew={() => setAsking(connection)}
                  onRevoke={() => remove.run(connection)}
                />
              ))
            )
          }
        </Loaded>
      </Card>
      {asking && (
        <ConnectDialog domain={asking.domain} onConnected={load.reload} onClose={() => setAsking(undefined)} />
      )}
    </>
  );
}

function ConnectionRow({
  connection,
  onRenew,
  onRevoke,
}: {
  connection: Connection;
  onRenew: () => void;
  onRevoke: () => void;
}): VNode {
  const { domain, kind, status, origins, scopes, header_names, steps, created_at } = connection;
  const names = kind === 'oauth' ? scopes : header_names;
  return (
    <article class="connection stack pad">
      <div class="row connection-summary">
        <strong>{domain}</strong>
        <Tag>{KINDS[kind]}</Tag>
        <Tag tone={status === 'expired' ? 'fail' : 'pass'}>{status === 'expired' ? 'Expired' : 'Connected'}</Tag>
      </div>
      <dl class="facts">
        <dt>Sent only to</dt>
        <dd class="mono">{origins.join(' ')}</dd>
        {names.length > 0 && (
          <>
            <dt>{kind === 'oauth' ? 'Scopes' : 'Headers'}</dt>
            <dd class="mono">{names.join(' ')}</dd>
          </>
        )}
        <dt>Made</dt>
        <dd>
          <Ago time={created_at} />
        </dd>
      </dl>
      {steps.length > 0 && (
        <div class="card connect-folds">
          <Fold summary="Handshake">
            <Handshake steps={steps} />
          </Fold>
        </div>
      )}
      <div class="row">
        <LinkButton small href={href('/', { store: origins[0] })}>
          Inspect
        </LinkButton>
        {kind === 'oauth' && (
          <Button small onClick={onRenew}>
            Connect again
          </Button>
        )}
        <Button small variant="danger" onClick={onRevoke}>
          Revoke
        </Button>
      </div>
    </article>
  );
}
