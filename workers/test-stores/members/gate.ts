import type { Profile } from '../kit/documents.ts';
import { ProtocolError } from '../kit/errors.ts';
import type { Call, StoreVisit } from '../kit/merchant.ts';
import { redeem, SCOPES } from './grants.ts';

export function declareLinking({ ucp }: Profile, { version }: StoreVisit): void {
  const scopes = Object.entries(SCOPES).map(([scope, plain]) => [scope, { description: { plain } }]);
  ucp.capabilities['dev.ucp.common.identity_linking'] = [
    {
      version,
      spec: `https://ucp.dev/${version}/specification/identity-linking`,
      schema: `https://ucp.dev/${version}/schemas/common/identity_linking.json`,
      config: { scopes: Object.fromEntries(scopes) },
    },
  ];
}

function scopeFor(tool: string): keyof typeof SCOPES | undefined {
  if (tool.endsWith('_checkout')) return 'dev.ucp.shopping.checkout:manage';
  return tool === 'get_order' ? 'dev.ucp.shopping.order:read' : undefined;
}

/** Any member's token opens the catalog and carts. Checkouts and orders each need their scope. */
export function admitMember(call: Call): Call {
  const { headers, visit, tool } = call;
  const refuse = (status: number, code: string, content: string, parameters: string): ProtocolError => {
    const metadata = `resource_metadata="${visit.origin}/.well-known/oauth-protected-resource"`;
    const challenge = `Bearer realm="${visit.origin}", ${parameters}${metadata}`;
    return new ProtocolError(code, content, { status, rpcCode: -32000, headers: { 'www-authenticate': challenge } });
  };
  const token = /^Bearer +(\S+)$/i.exec(headers.get('authorization') ?? '')?.[1];
  if (!token) throw refuse(401, 'identity_required', 'This shop is for members. Link your account to go on.', '');
  const access = redeem(visit, 'access', token);
  if (!access)
    throw refuse(401, 'identity_required', 'This sign-in has expired or was revoked.', 'error="invalid_token", ');
  const scope = scopeFor(tool);
  if (!scope || access.scopes.includes(scope)) return { ...call, visit: { ...visit, isMember: true } };
  throw refuse(
    403,
    'insufficient_scope',
    `${tool} needs the scope ${scope}.`,
    `error="insufficient_scope", scope="${scope}", `,
  );
}
