import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Token } from '../../workers/contract/tokens.ts';
import { api, getAll } from '../lib/api.ts';
import { useAction, useLoad } from '../lib/async.ts';
import { me } from '../lib/me.ts';
import { Button } from '../ui/button.tsx';
import { confirm } from '../ui/dialog.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Card } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Ago } from '../ui/time.tsx';
import { Tag } from '../ui/verdict.tsx';
import { NewTokenDialog } from './new-token.tsx';

function Expiry({ time }: { time: string | null }): VNode {
  if (time === null) return <span>never expires</span>;
  return Date.parse(time) < Date.now() ? (
    <Tag tone="warn">expired</Tag>
  ) : (
    <span>
      expires <Ago time={time} />
    </span>
  );
}

function TokenRow({ token, onRevoke }: { token: Token; onRevoke: () => void }): VNode {
  return (
    <li>
      <div class="grow">
        <p class="row">
          <strong class="truncate">{token.name}</strong>
          {token.abilities.map((ability) => (
            <Tag key={ability}>{ability}</Tag>
          ))}
        </p>
        <p class="muted small">
          {token.last_used_at ? (
            <>
              Last used <Ago time={token.last_used_at} />
            </>
          ) : (
            'Never used'
          )}{' '}
          · <Expiry time={token.expires_at} />
        </p>
      </div>
      <Button small variant="danger" aria-label={`Revoke ${token.name}`} onClick={onRevoke}>
        Revoke
      </Button>
    </li>
  );
}

export function TokensSection(): VNode {
  const tokens = useLoad((signal) => getAll<Token>('/tokens', 'tokens', signal));
  const [making, setMaking] = useState(false);
  const revoke = useAction(async ({ id, name }: Token) => {
    const body = `Whatever uses "${name}" is turned away within 30 seconds. This cannot be undone.`;
    if (!(await confirm({ title: 'Revoke this token?', body, action: 'Revoke token', danger: true }))) return;
    await api.delete(`/tokens/${id}`);
    tokens.reload();
  });
  const lead = (
    <>
      For scripts and CI that call <a href="/reference">the API</a>.
      {me().mode === 'local' && " The owner's token, printed at start-up, is not listed."}
    </>
  );

  return (
    <>
      <ErrorNotice error={revoke.error} />
      <Card
        title="API tokens"
        lead={lead}
        flush
        actions={
          <Button variant="primary" icon="plus" onClick={() => setMaking(true)}>
            New token
          </Button>
        }
      >
        <Loaded load={tokens}>
          {(all) =>
            all.length === 0 ? (
              <Empty title="No tokens yet" />
            ) : (
              <ul class="entries">
                {all.map((token) => (
                  <TokenRow key={token.id} token={token} onRevoke={() => revoke.run(token)} />
                ))}
              </ul>
            )
          }
        </Loaded>
      </Card>
      {making && (
        <NewTokenDialog
          onClose={() => {
            setMaking(false);
            tokens.reload();
          }}
        />
      )}
    </>
  );
}
