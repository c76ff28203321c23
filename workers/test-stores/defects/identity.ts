import type { Fault } from '../faults/fault.ts';
import type { Profile } from '../kit/documents.ts';
import { ProtocolError, protocolError } from '../kit/errors.ts';
import type { Call, Json, StoreVisit } from '../kit/merchant.ts';
import { all, at, defect } from './defect.ts';

type Serve = (request?: Request) => Promise<Response>;

interface Slip {
  /** Wraps the requests to the OAuth server. */
  oauth?(request: Request, serve: Serve, visit: StoreVisit): Promise<Response> | false;
  config?(config: Json, visit: StoreVisit): unknown;
  /** Wraps the check of the token on an order read. */
  admit?(call: Call, admit: () => Call): Call;
  /** A tool that no token has the scope for. */
  barred?: string;
}

/** A client registers no profile here, so a token belongs to the first platform that uses it. */
function ofItsPlatform(call: Call): Call {
  const {
    headers,
    profileUrl,
    visit: { storage },
  } = call;
  const key = `platform/${headers.get('authorization')}`;
  const host = URL.parse(profileUrl ?? '')?.hostname;
  if (!headers.has('authorization') || !host) return call;
  if ((storage.get(key) ?? host) !== host)
    throw new ProtocolError('forbidden', "This token is another platform's.", { status: 403, rpcCode: -32000 });
  storage.put(key, host);
  return call;
}

function scopeRefusal({ visit: { origin } }: Call): ProtocolError {
  const headers = { 'www-authenticate': `Bearer realm="${origin}", error="insufficient_scope", scope="staff"` };
  return new ProtocolError('insufficient_scope', 'This needs the scope staff.', {
    status: 403,
    rpcCode: -32000,
    headers,
  });
}

/** A shop where members link their account to read orders. Like many a sandbox, it approves with no person present. */
export function linkingShop({ oauth, config, admit, barred }: Slip = {}): Pick<Fault, 'profile' | 'call' | 'http'> {
  return {
    async profile(profile: Profile, visit): Promise<void> {
      (await import('../members/gate.ts')).declareLinking(profile, visit);
      const declared = at(profile.ucp.capabilities, 'dev.ucp.common.identity_linking', 0, 'config');
      delete at(declared, 'scopes')['dev.ucp.shopping.checkout:manage'];
      config?.(declared, visit);
    },
    async call(call, next): Promise<Json> {
      if (call.tool === barred && call.headers.has('authorization')) throw scopeRefusal(call);
      if (call.tool !== 'get_order') return next();
      const { admitMember } = await import('../members/gate.ts');
      const own = (): Call => admitMember(ofItsPlatform(call));
      return next(admit ? admit(call, own) : own());
    },
    async http(request, next, visit): Promise<Response> {
      if (visit.area !== 'page') return next();
      const { serveOAuth } = await import('../members/oauth-server.ts');
      const serve: Serve = async (passed = request) => {
        const approves = visit.path === '/oauth/authorize';
        const scopes = new URL(passed.url).searchParams.get('scope')?.split(' ') ?? [];
        const body = ['decision=allow', ...scopes.map((scope) => `scope=${encodeURIComponent(scope)}`)].join('&');
        const approval = approves && new Request(passed.url, { method: 'POST', body });
        return (await serveOAuth(approval || passed, visit)) ?? next();
      };
      return oauth?.(request, serve, visit) || serve();
    },
  };
}

function inMetadata(changes: Json): Slip {
  return {
    oauth: (_, serve, { path }) =>
      path.endsWith('authorization-server') &&
      serve().then(async (reply) => Response.json({ ...((await reply.json()) as Json), ...changes })),
  };
}

function atAuthorize(change: (query: URLSearchParams, serve: () => Promise<Response>) => Promise<Response>): Slip {
  return {
    oauth(request, serve, { path }): Promise<Response> | false {
      const url = new URL(request.url);
      return path === '/oauth/authorize' && change(url.searchParams, () => serve(new Request(url)));
    },
  };
}

function atToken(answer: (form: URLSearchParams, own: Response) => Response): Slip {
  return {
    oauth: (request, serve, { path }) =>
      path === '/oauth/token' &&
      request
        .clone()
        .text()
        .then(async (form) => answer(new URLSearchParams(form), await serve())),
  };
}

const token = (): Response => Response.json({ access_token: 'access_for_anyone', token_type: 'Bearer' });

const SLIPS: [rule: string, title: string, Slip][] = [
  [
    'oauth-metadata',
    'No OAuth metadata is served',
    {
      oauth: (_, __, { path }) =>
        path.endsWith('authorization-server') && Promise.resolve(new Response(null, { status: 404 })),
    },
  ],
  ['oauth-issuer', 'The metadata names another issuer', inMetadata({ issuer: 'https://auth.example' })],
  ['oauth-endpoints', 'Tokens cannot be revoked', inMetadata({ revocation_endpoint: undefined })],
  ['oauth-methods', 'Only plain PKCE is offered', inMetadata({ code_challenge_methods_supported: ['plain'] })],
  ['oauth-scopes', "The server lacks the profile's scope", inMetadata({ scopes_supported: ['openid'] })],
  [
    'oauth-providers',
    'A provider is listed, but its grants are not taken',
    {
      config: (config) =>
        Object.assign(config, {
          providers: { 'com.example.accounts': [{ type: 'oauth2', auth_url: 'https://accounts.example' }] },
        }),
    },
  ],
  [
    'oauth-redirect',
    'Errors are sent to any redirect URI',
    atAuthorize(async (query, serve) => {
      const own = await serve();
      const uri = `${query.get('redirect_uri')}?error=invalid_request`;
      return own.status === 400 && URL.canParse(uri) ? Response.redirect(uri, 303) : own;
    }),
  ],
  [
    'oauth-loopback',
    'A loopback redirect URI must keep its port',
    atAuthorize(async (query, serve) =>
      /:\d{5}\//.test(query.get('redirect_uri') ?? '') ? new Response(null, { status: 400 }) : serve(),
    ),
  ],
  [
    'oauth-iss',
    'Authorization responses lack iss',
    atAuthorize(async (_, serve) => {
      const own = await serve();
      const location = own.headers.get('location');
      return location ? Response.redirect(location.replace(/&iss=[^&]*/, ''), 303) : own;
    }),
  ],
  [
    'oauth-pkce',
    'A code verifier is checked only if one is sent',
    atToken((form, own) => (form.has('code') && !form.has('code_verifier') ? token() : own)),
  ],
  [
    'oauth-client',
    'Any client gets a token',
    atToken((form, own) => (form.get('client_id')?.startsWith('client_') ? own : token())),
  ],
  [
    'oauth-revocation',
    'Revocation does nothing',
    { oauth: (_, __, { path }) => path === '/oauth/revoke' && Promise.resolve(new Response()) },
  ],
  [
    'scope-enforced',
    'The checkout scope is declared, and never asked for',
    { config: (config) => Object.assign(at(config, 'scopes'), { 'dev.ucp.shopping.checkout:manage': {} }) },
  ],
  [
    'token-checked',
    'Any token will do',
    {
      admit: (call, admit) =>
        call.headers.has('authorization') ? { ...call, visit: { ...call.visit, isMember: true } } : admit(),
    },
  ],
  [
    'token-revoked',
    'An access token lasts until it expires',
    {
      admit(call, admit): Call {
        const isIssued = call.visit.storage.get(`access/${call.headers.get('authorization')?.slice('Bearer '.length)}`);
        return isIssued ? { ...call, visit: { ...call.visit, isMember: true } } : admit();
      },
    },
  ],
  ['scope-whole', 'Canceling needs a scope of its own', { barred: 'cancel_checkout' }],
  [
    'token-bound',
    'Any platform may use a token',
    {
      admit(call, admit): Call {
        const key = `profile/${call.headers.get('authorization')}`;
        const profileUrl = call.visit.storage.get<string>(key);
        if (profileUrl && profileUrl !== call.profileUrl)
          return { ...call, profileUrl, visit: { ...call.visit, isMember: true } };
        const admitted = admit();
        call.visit.storage.put(key, call.profileUrl);
        return admitted;
      },
    },
  ],
  [
    'bearer-challenge',
    'A 401 has no challenge',
    {
      admit(_, admit): Call {
        try {
          return admit();
        } catch (error) {
          if (error instanceof ProtocolError) error.wire.headers = undefined;
          throw error;
        }
      },
    },
  ],
];

export const identityDefects: Fault[] = [
  ...SLIPS.map(([rule, title, slip]) => defect(rule, title, linkingShop(slip))),
  defect('signature-checked', 'Any signature will do', {
    call(call, next): Promise<Json> {
      const signer = call.headers.has('signature') && call.profileUrl ? new URL(call.profileUrl).origin : undefined;
      return next({ ...call, visit: { ...call.visit, signer } });
    },
  }),
  defect('signature-es256', 'Only Ed25519 is verified', {
    call(call, next): Promise<Json> {
      const refusal = new ProtocolError('algorithm_unsupported', 'Use Ed25519.', { status: 400, rpcCode: -32600 });
      return next({ ...call, visit: { ...call.visit, signer: call.visit.signer && refusal } });
    },
  }),
  defect('signature-other-keys', "A platform's keys must all be elliptic", {
    async call(call, next): Promise<Json> {
      const profile = call.profileUrl && (await call.visit.readProfile(call.profileUrl).catch(() => undefined));
      if (all(profile, 'keys').every(({ kty }) => kty === 'EC')) return next();
      throw protocolError('profile_malformed', 'keys[0].kty must be EC.');
    },
  }),
  defect('reply-signature', 'A charset is added to replies after they are signed', {
    async http(_, next, { area }): Promise<Response> {
      if (area !== 'rest') return next();
      const signed = await (await import('../members/signatures.ts')).signReply(await next());
      signed.headers.set('content-type', 'application/json; charset=utf-8');
      return signed;
    },
  }),
  defect('key-curve', 'A second key has lost its leading zeros', {
    profile({ keys, signing_keys }): void {
      const published = keys ?? signing_keys ?? [];
      published.push({ ...published[0], kid: 'next', x: String(published[0]?.x).slice(2) });
    },
  }),
];
