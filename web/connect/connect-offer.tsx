import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Exchange, Failure } from '../../workers/contract/common.ts';
import type { Connection } from '../../workers/contract/connections.ts';
import { BUYER_IP_HEADER } from '../../workers/core/ucp/shopify.ts';
import { getAll } from '../lib/api.ts';
import { useLoad } from '../lib/async.ts';
import { me } from '../lib/me.ts';
import { href } from '../lib/navigation.ts';
import { Button, LinkButton } from '../ui/button.tsx';
import { Notice } from '../ui/notice.tsx';
import { ConnectDialog } from './connect-dialog.tsx';
import type { Method } from './method-fields.tsx';
import { SignatureBase } from './signature-base.tsx';

interface OfferProps {
  store: { address: string; discovery: { exchanges: Exchange[] } | null };
  failure?: Failure;
  reply?: { exchanges: Exchange[] };
  reconnect?: () => void;
}

function likelyMethod({ code, case: demand, header }: Failure, challenge: string | undefined): Method {
  if (code === 'client_refused' || demand === 'agent_token' || header === BUYER_IP_HEADER) return 'client';
  if (code === 'signature_missing' || demand === 'unsigned' || demand === 'untrusted') return 'signature';
  if (code === 'expired' || code === 'scope_missing' || /\bBearer\b/i.test(challenge ?? '')) return 'oauth';
  return challenge ? 'header' : 'token';
}

function answers({ status, origins, created_at }: Connection, refusal: Exchange | undefined): boolean {
  if (!refusal || status !== 'connected' || Date.parse(created_at) < Date.parse(refusal.started_at)) return false;
  return origins.some((origin) => `${refusal.request.url}/`.startsWith(`${origin}/`));
}

/** What to do about a store's refusal: connect to it, or, where a signature was refused, study what was signed. */
export function ConnectOffer({ store, failure, reply, reconnect }: OfferProps): VNode | null {
  const [asking, setAsking] = useState(false);
  const refusals = (reply ?? store.discovery)?.exchanges ?? [];
  const refusal = refusals.at(-1);
  // The refusal may be from before a sign-in, which leaves the page and comes back to it.
  const connections = useLoad(
    async (signal) => (me().guest ? [] : getAll<Connection>('/connections', 'connections', signal)),
    [refusal?.id],
  );
  const [connectedAfter, setConnectedAfter] = useState<Failure>();
  if (!failure) return null;
  if (failure.signature) return <SignatureBase {...failure.signature} />;
  if (connectedAfter === failure || connections.data?.some((connection) => answers(connection, refusal))) {
    return (
      <Notice tone="pass">
        <p>Connected since this refusal. Send the request again.</p>
      </Notice>
    );
  }
  if (connections.loading && !asking) return null;
  const challenge = refusals.findLast(({ response }) => response?.headers['www-authenticate'])?.response?.headers[
    'www-authenticate'
  ];
  return (
    <div class="connect-offer card pad row between">
      <p>
        <strong>This store wants credentials.</strong>{' '}
        <span class="muted">
          {me().guest
            ? 'An account can keep them: an OAuth sign-in, a token, a header or request signing.'
            : 'Sign in with OAuth, use client credentials, paste a token or a header, or sign requests.'}
        </span>
      </p>
      {me().guest ? (
        <LinkButton href={href('/sign-up', { next: location.pathname + location.search })}>
          Sign up to connect
        </LinkButton>
      ) : (
        <Button onClick={() => setAsking(true)}>Connect to this store</Button>
      )}
      {asking && (
        <ConnectDialog
          domain={store.address}
          method={likelyMethod(failure, challenge)}
          challenge={challenge?.slice(0, 4096)}
          onClose={() => setAsking(false)}
          onConnected={() => {
            setConnectedAfter(failure);
            reconnect?.();
          }}
        />
      )}
    </div>
  );
}
