import { parseUrl } from '../../http/address.ts';
import { asObject, asString, type JsonObject, objectsIn, stringsIn, tryParse } from '../../json.ts';
import { formatValue } from '../../text.ts';
import { IDENTITY_LINKING } from '../../ucp/capabilities.ts';
import { versionHas } from '../../ucp/dialect.ts';
import type { Artifacts } from '../artifacts.ts';
import { type AuditRule, defineRules, each, whyNotTried } from '../audit-rule.ts';
import type { Result, Violation } from '../rule.ts';
import { type ServerStep, serverProbe } from './server-probe.ts';

const JWT_BEARER = 'urn:ietf:params:oauth:grant-type:jwt-bearer';
const ENDPOINTS = ['authorization_endpoint', 'token_endpoint', 'revocation_endpoint'];

interface ServerAnswer {
  step: string;
  exchange_id: string;
  url: URL | undefined;
  status: number;
  body: JsonObject;
  /** The parameters that the browser is sent to the request's own `redirect_uri` with. */
  sentBack: URLSearchParams | undefined;
}

function answersAt({ recording }: Artifacts, ...steps: ServerStep[]): ServerAnswer[] {
  return steps.flatMap((step) => {
    const id = recording.requests.find((each) => each.scenario === serverProbe.id && each.step === step)?.exchange_id;
    const { request, response } = recording.exchanges.find((exchange) => exchange.id === id) ?? {};
    if (!id || !request || !response || response.status === 429 || response.status === 503) return [];
    const url = parseUrl(request.url);
    const [location = '', asked] = [response.headers.location, url?.searchParams.get('redirect_uri')];
    const sentBack = asked && location.startsWith(asked) ? parseUrl(location)?.searchParams : undefined;
    return { step, exchange_id: id, url, status: response.status, body: asObject(tryParse(response.body)), sentBack };
  });
}

function found({ exchange_id }: ServerAnswer, message: string, member?: string): Violation {
  return { message, exchange_id, ...(member && { path: `$.${member}`, cause: member }) };
}

export function metadataOf(audit: Artifacts): ServerAnswer | undefined {
  return answersAt(audit, 'metadata', 'openid').find(
    ({ status, body }) => status === 200 && Object.keys(body).length > 0,
  );
}

export function linkingConfig({ recording }: Artifacts): JsonObject {
  const document = asObject(recording.profile?.document);
  return asObject(objectsIn(asObject(asObject(document.ucp ?? document).capabilities)[IDENTITY_LINKING])[0]?.config);
}

/** A rule about the metadata. `look` gives, for each member, what is wrong with it. */
function onMetadata(
  look: (server: JsonObject, audit: Artifacts, url?: URL) => Record<string, string | false | undefined>,
): Pick<AuditRule, 'needs' | 'check'> {
  return {
    needs: [serverProbe],
    check(audit): Result {
      const answer = metadataOf(audit);
      if (!answer)
        return answersAt(audit, 'metadata').length > 0
          ? 'The store has no OAuth metadata.'
          : whyNotTried(audit, serverProbe, 'metadata');
      return Object.entries(look(answer.body, audit, answer.url)).flatMap(([member, message]) =>
        message ? found(answer, message, member) : [],
      );
    },
  };
}

/** A rule about some steps. `look` gives what is wrong, false for nothing, or undefined when the answer shows neither. */
function onAnswers(
  steps: [ServerStep, ...ServerStep[]],
  look: (answer: ServerAnswer, audit: Artifacts) => string | Violation | false | undefined,
): Pick<AuditRule, 'needs' | 'check'> {
  return {
    needs: [serverProbe],
    check(audit): Result {
      const answers = answersAt(audit, ...steps);
      const telling = answers.filter((answer) => look(answer, audit) !== undefined);
      const ifNone =
        answers.length > 0
          ? 'The store shows nothing either way before a person signs in.'
          : whyNotTried(audit, serverProbe, steps[0]);
      return each(telling, ifNone, (answer) => {
        const wrong = look(answer, audit);
        return typeof wrong === 'string'
          ? found(answer, wrong)
          : wrong && { ...wrong, exchange_id: answer.exchange_id };
      });
    },
  };
}

function gaveToken({ status, body }: ServerAnswer): boolean {
  return status === 200 && 'access_token' in body;
}

/** The sound authorization request was not turned down, so a refusal of another is for how it differs. */
function takesClient(audit: Artifacts): boolean {
  return answersAt(audit, 'authorize').some(({ status, sentBack }) => status < 400 && !sentBack?.has('error'));
}

/** Likewise for the sound token request. */
function refusal(audit: Artifacts): false | undefined {
  return answersAt(audit, 'token').some(gaveToken) ? false : undefined;
}

const WITHOUT_PKCE: Record<string, string> = {
  'token-no-pkce': 'A code was issued and redeemed with no PKCE at all.',
  'token-no-verifier': 'A code was redeemed with no `code_verifier`.',
  'token-wrong-verifier': 'A code was redeemed with the wrong `code_verifier`.',
};

export const serverRules: AuditRule[] = defineRules({ severity: 'error', page: 'identity-linking' }, [
  {
    id: 'oauth-metadata',
    title: 'The authorization server publishes its metadata',
    fix: 'Serve RFC 8414 metadata at `/.well-known/oauth-authorization-server`. If the server is on another domain, name it in `/.well-known/oauth-protected-resource`.',
    ...onAnswers(['metadata'], (answer, audit) => {
      if (metadataOf(audit)) return false;
      return `Identity linking is offered, but its OAuth metadata ${answer.status === 200 ? 'is not a JSON object' : `answers HTTP ${answer.status}`}.`;
    }),
  },
  {
    id: 'oauth-issuer',
    explains: ['oauth-iss'],
    title: 'The metadata names the issuer that it was fetched for',
    fix: "Make `issuer` the very text that `authorization_servers` gives, or else the store's own origin. Platforms compare them byte for byte.",
    ...onMetadata(({ issuer }, audit, url) => {
      const [resource] = answersAt(audit, 'resource');
      const [named] = resource?.status === 200 ? stringsIn(resource.body.authorization_servers) : [];
      const expected = named
        ? [named]
        : [url?.origin, resource?.url?.origin].flatMap((origin) => [origin, `${origin}/`]);
      return {
        issuer:
          !expected.includes(asString(issuer) ?? '') &&
          `The \`issuer\` is ${formatValue(issuer ?? null)}, not ${formatValue(expected[0])}.`,
      };
    }),
  },
  {
    id: 'oauth-endpoints',
    title: 'The metadata has endpoints to authorize, get tokens and revoke them',
    fix: 'Give `authorization_endpoint`, `token_endpoint` and `revocation_endpoint` as HTTPS URLs, and support the authorization code flow.',
    ...onMetadata((server, { local }) => {
      const problem = (name: string): string | false => {
        const protocol = parseUrl(asString(server[name]) ?? '')?.protocol;
        if (!protocol) return `The metadata has no \`${name}\`.`;
        const isOnThisMachine = local || /^http:\/\/[\w.]*localhost[:/]/.test(String(server[name]));
        return protocol !== 'https:' && !isOnThisMachine && `The \`${name}\` is not on HTTPS.`;
      };
      const hasCode = stringsIn(server.response_types_supported).includes('code');
      return {
        ...Object.fromEntries(ENDPOINTS.map((name) => [name, problem(name)])),
        response_types_supported: !hasCode && '`response_types_supported` lacks `code`.',
      };
    }),
  },
  {
    id: 'oauth-methods',
    title: 'The metadata declares PKCE S256, `iss`, and how clients authenticate',
    since: '2026-04-08',
    fix: 'Set `code_challenge_methods_supported` to `["S256"]` and `authorization_response_iss_parameter_supported` to true, and list `token_endpoint_auth_methods_supported`.',
    ...onMetadata((server) => {
      const pkce = stringsIn(server.code_challenge_methods_supported);
      return {
        code_challenge_methods_supported: pkce.includes('S256')
          ? pkce.includes('plain') && 'The metadata offers plain PKCE, which UCP forbids.'
          : 'The metadata does not offer PKCE S256.',
        authorization_response_iss_parameter_supported:
          server.authorization_response_iss_parameter_supported !== true &&
          'The metadata does not promise `iss` in authorization responses.',
        token_endpoint_auth_methods_supported:
          stringsIn(server.token_endpoint_auth_methods_supported).length === 0 &&
          'The metadata does not say how clients authenticate.',
      };
    }),
  },
  {
    id: 'oauth-scopes',
    title: "The server supports the profile's scopes",
    since: '2026-04-08',
    fix: 'Name each scope `capability:permission`, and list all of `config.scopes` in `scopes_supported`.',
    ...onMetadata((server, audit) => {
      const [declared, supported] = [
        Object.keys(asObject(linkingConfig(audit).scopes)),
        stringsIn(server.scopes_supported),
      ];
      const misnamed = declared.find((scope) => !/^[a-z][\w-]*(?:\.[\w-]+)+:[a-z][a-z\d_]*$/.test(scope));
      const lacking = declared.find((scope) => !supported.includes(scope));
      if (misnamed)
        return { scopes_supported: `The profile's scope ${formatValue(misnamed)} is not \`capability:permission\`.` };
      if (supported.length === 0) return { scopes_supported: 'The metadata has no `scopes_supported`.' };
      return {
        scopes_supported: lacking && `\`scopes_supported\` lacks ${formatValue(lacking)}, which the profile demands.`,
      };
    }),
  },
  {
    id: 'oauth-providers',
    title: 'Identity providers are other servers, whose grants are taken',
    since: '2026-08-25',
    fix: `Leave the store's own issuer out of \`config.providers\`, and list \`${JWT_BEARER}\` in \`grant_types_supported\`.`,
    needs: [serverProbe],
    check(audit) {
      const providers = Object.values(asObject(linkingConfig(audit).providers))
        .flatMap(objectsIn)
        .filter(({ type }) => type === 'oauth2');
      if (providers.length === 0) return 'The profile lists no identity provider.';
      return onMetadata((server) => ({
        issuer:
          providers.some(({ auth_url }) => auth_url === server.issuer) &&
          'The store lists its own authorization server as a provider.',
        grant_types_supported:
          !stringsIn(server.grant_types_supported).includes(JWT_BEARER) &&
          'The profile lists a provider, but the server takes no JWT bearer grant.',
      })).check(audit);
    },
  },
  {
    id: 'oauth-redirect',
    title: 'Only the registered redirect URI is used',
    impact: 'privacy',
    fix: 'Compare `redirect_uri` with the registered one as a whole string, and at the token endpoint with the one that the code was issued for. Never redirect to one that fails.',
    ...onAnswers(['unknown-client', 'longer-redirect', 'token-other-redirect'], (answer, audit) => {
      if (answer.step === 'token-other-redirect')
        return gaveToken(answer)
          ? 'A code was redeemed with another `redirect_uri` than it was issued for.'
          : refusal(audit);
      if (answer.sentBack) return 'The authorization endpoint redirects to an address that no client registered.';
      return answer.status === 400 || answer.status === 401 ? false : undefined;
    }),
  },
  {
    id: 'oauth-loopback',
    title: 'A loopback redirect URI may have any port',
    since: '2026-04-08',
    fix: 'For 127.0.0.1 and [::1], compare the scheme, host and path only. A desktop agent gets its port as it starts.',
    ...onAnswers(['other-port'], ({ status }, audit) =>
      takesClient(audit) ? status === 400 && 'A loopback redirect URI was refused for its port.' : undefined,
    ),
  },
  {
    id: 'oauth-iss',
    title: 'Authorization responses name their issuer',
    since: '2026-04-08',
    fix: 'Add `iss`, exactly as the metadata has it, to every redirect back to the client, errors included.',
    ...onAnswers(['authorize', 'no-pkce', 'plain-pkce'], ({ sentBack }, audit) => {
      if (!sentBack) return undefined;
      const iss = sentBack.get('iss');
      if (iss === null) return 'An authorization response has no `iss`.';
      return (
        iss !== metadataOf(audit)?.body.issuer &&
        `An authorization response has \`iss\` ${formatValue(iss)}, which is not the metadata's issuer.`
      );
    }),
  },
  {
    id: 'oauth-pkce',
    title: 'PKCE with S256 is enforced',
    impact: 'privacy',
    since: '2026-04-08',
    fix: 'Refuse an authorization request without an S256 challenge, and answer `invalid_grant` to a missing or wrong `code_verifier`.',
    ...onAnswers(
      ['no-pkce', 'token-no-pkce', 'token-no-verifier', 'token-wrong-verifier', 'plain-pkce'],
      (answer, audit) => {
        const { step, status, sentBack } = answer;
        if (step in WITHOUT_PKCE && gaveToken(answer)) return WITHOUT_PKCE[step];
        const isMisnamed =
          step === 'token-wrong-verifier' && refusal(audit) === false && answer.body.error !== 'invalid_grant';
        if (isMisnamed)
          return { message: 'A wrong `code_verifier` is not refused as `invalid_grant`.', impact: 'conformance' };
        if (step in WITHOUT_PKCE) return refusal(audit);
        if (step === 'plain-pkce' && sentBack?.has('code')) return 'A code was issued for a plain PKCE challenge.';
        return takesClient(audit) && (status === 400 || sentBack?.has('error')) ? false : undefined;
      },
    ),
  },
  {
    id: 'oauth-client',
    title: 'The token endpoint authenticates the client',
    impact: 'privacy',
    fix: 'Check the client before the grant, and answer `invalid_client` when that fails.',
    ...onAnswers(['token-unknown-client', 'token-wrong-secret'], (answer, audit) => {
      const who = answer.step === 'token-wrong-secret' ? 'a wrong client secret' : 'an unknown client';
      if (gaveToken(answer)) return `The token endpoint gave a token for a made-up code and ${who}.`;
      if (answer.body.error !== 'invalid_grant') return answer.body.error === 'invalid_client' ? false : undefined;
      // A public client has nothing to prove, so its code may be looked at first.
      const mayBePublic = stringsIn(metadataOf(audit)?.body.token_endpoint_auth_methods_supported).includes('none');
      if (!versionHas(audit.version, 'strictOAuth') || (answer.step === 'token-unknown-client' && mayBePublic))
        return undefined;
      return `The token endpoint went on to the grant despite ${who}.`;
    }),
  },
  {
    id: 'oauth-revocation',
    explains: ['token-revoked'],
    title: 'A revoked token stops working',
    impact: 'privacy',
    fix: "Take RFC 7009 requests with the token endpoint's client credentials, and void the token and those issued from it.",
    ...onAnswers(['revoke', 'token-revoked'], (answer, audit) => {
      if (refusal(audit) === undefined) return undefined;
      if (answer.step === 'revoke')
        return answer.status >= 400 ? `Revoking a token of our own answered HTTP ${answer.status}.` : undefined;
      return gaveToken(answer) && 'A refresh token still worked after it was revoked.';
    }),
  },
]);
