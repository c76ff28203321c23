import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Exchange, Failure } from '../../workers/contract/common.ts';
import { BUYER_IP_HEADER } from '../../workers/core/ucp/shopify.ts';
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

/** What to do about a store's refusal: connect to it, or, where a signature was refused, study what was signed. */
export function ConnectOffer({ store, failure, reply, reconnect }: OfferProps): VNode | null {
  const [state, setState] = useState<'offered' | 'asking' | 'connected'>('offered');
  const [offeredFor, setOfferedFor] = useState(failure);
  if (offeredFor !== failure) {
    setOfferedFor(failure);
    setState('offered');
  }
  if (!failure) return null;
  if (failure.signature) return <SignatureBase {...failure.signature} />;
  if (state === 'connected') {
    return (
      <Notice tone="pass">
        <p>Connected. Send the request again.</p>
      </Notice>
    );
  }
  const refusals = (reply ?? store.discovery)?.exchanges ?? [];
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
        <Button onClick={() => setState('asking')}>Connect to this store</Button>
      )}
      {state === 'asking' && (
        <ConnectDialog
          domain={store.address}
          method={likelyMethod(failure, challenge)}
          challenge={challenge?.slice(0, 4096)}
          onClose={() => setState('offered')}
          onConnected={() => {
            setState('connected');
            reconnect?.();
          }}
        />
      )}
    </div>
  );
}
