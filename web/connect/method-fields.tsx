import type { VNode } from 'preact';
import type { ConnectionInput } from '../../workers/contract/connections.ts';
import { Snippet } from '../ui/copy.tsx';
import { TextField } from '../ui/field.tsx';
import { Fold } from '../ui/page.tsx';
import './connect.css';

export const METHODS = [
  { value: 'oauth', label: 'OAuth' },
  { value: 'client', label: 'Client credentials' },
  { value: 'token', label: 'Token' },
  { value: 'header', label: 'Header' },
  { value: 'signature', label: 'Sign requests' },
] as const;
export type Method = (typeof METHODS)[number]['value'];

type TextName = 'domain' | 'clientId' | 'clientSecret' | 'scopes' | 'tokenUrl' | 'buyerIp' | 'token' | 'name' | 'value';
export type Draft = Record<TextName, string> & { method: Method };

export function draftFor(domain: string, method: Method): Draft {
  const client = { clientId: '', clientSecret: '', scopes: '', tokenUrl: '', buyerIp: '' };
  return { domain, method, ...client, token: '', name: '', value: '' };
}

export function inputOf({ domain, method, ...draft }: Draft, challenge: string | undefined): ConnectionInput {
  if (method === 'signature') return { kind: 'signature', domain };
  if (method === 'token') return { kind: 'header', domain, token: draft.token };
  if (method === 'header') return { kind: 'header', domain, headers: { [draft.name.trim()]: draft.value } };
  const listed = draft.scopes.split(/[\s,]+/).filter(Boolean);
  const scopes = listed.length > 0 ? listed : undefined;
  if (method === 'client') {
    const client = { client_id: draft.clientId, client_secret: draft.clientSecret, scopes };
    const optional = { token_url: draft.tokenUrl.trim() || undefined, buyer_ip: draft.buyerIp.trim() || undefined };
    return { kind: 'client_credentials', domain, ...client, ...optional };
  }
  return {
    kind: 'oauth',
    domain,
    challenge,
    client_id: draft.clientId.trim() || undefined,
    client_secret: draft.clientSecret.trim() || undefined,
    scopes,
  };
}

interface FieldsProps {
  draft: Draft;
  onChange: (changes: Partial<Draft>) => void;
  /** The server would not register us, so the fields for a client of one's own start open. */
  wantsClient: boolean;
}

const KEPT = "It is stored encrypted, masked in records, and sent only to this store's own origins.";

export function MethodFields({ draft, onChange, wantsClient }: FieldsProps): VNode {
  const bind = (
    name: TextName,
  ): { value: string; onValue: (value: string) => void; autocomplete: 'off'; mono: true } => ({
    value: draft[name],
    onValue: (value) => onChange({ [name]: value }),
    autocomplete: 'off',
    mono: true,
  });
  switch (draft.method) {
    case 'client':
      return (
        <>
          <p class="muted">
            Cartwright gets a token for itself as an agent, and a new one as each runs out. For Shopify, use a key from
            Catalogs in its Dev Dashboard.
          </p>
          <div class="columns">
            <TextField label="Client id" required {...bind('clientId')} />
            <TextField label="Client secret" type="password" required {...bind('clientSecret')} />
          </div>
          <TextField
            label="Buyer's IP address"
            hint="Shopify refuses a token without one. It is sent as Shopify-Buyer-IP. Cartwright never fills in your own."
            {...bind('buyerIp')}
          />
          <div class="columns">
            <TextField
              label="Token URL"
              hint="Leave it empty for Shopify. The secret goes only here."
              {...bind('tokenUrl')}
            />
            <TextField label="Scopes" hint="Separated by spaces. Shopify needs none." {...bind('scopes')} />
          </div>
        </>
      );
    case 'token':
      return <TextField label="Bearer token" type="password" required hint={KEPT} {...bind('token')} />;
    case 'header':
      return (
        <>
          <TextField label="Header name" required placeholder="X-Api-Key" {...bind('name')} />
          <TextField label="Value" type="password" required hint={KEPT} {...bind('value')} />
        </>
      );
    case 'signature':
      return (
        <p class="muted">
          Requests to this store will be signed (RFC 9421) with the key in Cartwright's platform profile. A signed reply
          that does not verify will count as a failure.
        </p>
      );
    case 'oauth':
      return (
        <>
          <p class="muted">
            Cartwright finds the store's authorization server, tells it who we are, and sends you there to approve.
          </p>
          <div class="card connect-folds">
            <Fold summary="Use your own client or scopes" open={wantsClient || undefined}>
              <div class="stack">
                <div class="columns">
                  <TextField label="Client id" {...bind('clientId')} />
                  <TextField label="Client secret" type="password" {...bind('clientSecret')} />
                </div>
                <TextField
                  label="Scopes"
                  hint="Separated by spaces. By default, those that the store lists."
                  {...bind('scopes')}
                />
                <p class="small muted">The client's redirect URI must be:</p>
                <Snippet label="the redirect URI" text={`${location.origin}/connect/callback`} />
              </div>
            </Fold>
          </div>
        </>
      );
  }
}
