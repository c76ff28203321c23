import { defineFailures, defineNotes } from './define.ts';

export const authFailure = defineFailures('auth', {
  no_metadata: {
    message: 'No OAuth metadata was found.',
    fix: 'Publish /.well-known/oauth-authorization-server (RFC 8414). If another host issues the tokens, name it in /.well-known/oauth-protected-resource (RFC 9728).',
  },
  metadata_invalid: {
    message: 'The OAuth metadata cannot be used.',
    fix: 'Serve a JSON object whose issuer, authorization_endpoint and token_endpoint are HTTPS URLs, and support the code flow with PKCE S256.',
    cases: {
      resource: {
        message: "The protected-resource metadata is about a resource that is not this store's.",
        fix: "Set `resource` to the store's origin or to one of the endpoints in its profile.",
      },
    },
  },
  issuer_mismatch: {
    message: 'The metadata names another issuer than the one it was fetched for.',
    fix: 'Make `issuer` exactly the URL listed in authorization_servers. Behind a proxy, check its scheme, host and path.',
    cases: {
      callback: {
        message: 'The answer to the sign-in does not name the issuer that was asked.',
        fix: "Add `iss` to every authorization response, with exactly the value of the metadata's `issuer` (RFC 9207).",
      },
    },
  },
  registration_refused: {
    message: 'The authorization server would not register Cartwright as a client.',
    fix: 'Allow dynamic registration (RFC 7591), or register a client by hand and enter its id.',
    cases: {
      not_offered: {
        message: 'The authorization server does not register clients by itself.',
        fix: "Register a client in the store's admin, with the redirect URI shown here, and enter its id.",
      },
      document_only: {
        message:
          'The authorization server knows new clients only by a Client ID Metadata Document, and this Cartwright has no public HTTPS address to serve one from.',
        fix: 'Connect from a deployed Cartwright. Or publish a document that lists this redirect URI, and enter its URL as the client id. Or register a client by hand, and enter its id.',
      },
      document_refused: {
        message: 'The authorization server says that it takes Client ID Metadata Documents, but refuses ours.',
        fix: 'Check that the server can fetch the document with no sign-in, and that it trusts this domain. Or register a client by hand, and enter its id.',
      },
      unknown_client: {
        message: 'The authorization server does not accept this client.',
        fix: 'Check the client id, and that the client may use the authorization code flow.',
      },
    },
  },
  redirect_uri_refused: {
    message: 'The authorization server refuses our redirect URI.',
    fix: "Add it, exactly as written, to the client's redirect URIs. For Cartwright on your own machine, allow http://localhost.",
  },
  consent_denied: {
    message: 'Access was denied at the consent page.',
    fix: 'Connect again and approve. If you did approve, check that this account may link to agents.',
  },
  authorization_failed: {
    message: 'The authorization server sent back no code.',
    fix: "Look the error up in the server's log. A successful answer has `code`, `state` and `iss` in its query.",
  },
  state_mismatch: {
    message: 'The answer does not carry the `state` of this sign-in, so it was not used.',
    fix: 'Return `state` unchanged in the redirect. If several sign-ins were open, finish the newest or start again.',
  },
  token_exchange_failed: {
    message: 'The authorization code could not be exchanged for a token.',
    fix: 'Check the client secret, the PKCE verifier and the redirect URI at the token endpoint, and answer with JSON holding access_token and token_type "Bearer".',
  },
  client_refused: {
    message: 'The token endpoint refused the client id and secret.',
    fix: "Check both, and that the client may use the `client_credentials` grant. Shopify's are under Catalogs in its Dev Dashboard. A stored connection must then be made again.",
    cases: {
      no_token: {
        message: 'The token endpoint issued no bearer token.',
        fix: 'Check the token URL, and try again. It must answer 200 with JSON that holds `access_token`.',
      },
      not_https: {
        message: 'The token URL is not HTTPS, so the client secret was not sent to it.',
        fix: 'Give an HTTPS address. Only a local store may issue tokens over plain HTTP.',
      },
    },
  },
  scope_missing: {
    message: 'The token lacks a scope that the store demands.',
    fix: 'Connect again and approve every scope. List each one that an operation needs under config.scopes of the identity-linking capability.',
    cases: {
      unknown: {
        message: 'The authorization server refuses a scope that was asked for.',
        fix: "Make scopes_supported and the profile's identity-linking scopes agree, or name the scopes yourself.",
      },
    },
  },
  expired: {
    message: 'The connection to this store has expired, or was revoked there.',
    fix: 'Connect again. For a connection to last, issue a refresh token with the access token.',
    cases: {
      client: {
        message: "The connection's client id and secret no longer get a token, so the call was not sent.",
        fix: 'Connect again with the current secret. To call with no token, revoke the connection in Settings.',
      },
      sign_in: {
        message: 'The sign-in took more than ten minutes.',
        fix: 'Start it again.',
      },
    },
  },
  signature_missing: {
    message: 'The store demands a signed request (RFC 9421).',
    fix: 'Switch signing on for this store: connect with "Sign requests", or pass --sign to the command. If the store cannot reach our profile to read the key, or trusts only certain addresses, add --profile-listen.',
    cases: {
      lost: {
        message: 'The request was signed, but the store saw no signature.',
        fix: 'Check that no proxy or CDN drops the Signature and Signature-Input headers.',
      },
    },
  },
  signature_invalid: {
    message: 'The store could not verify our signature.',
    fix: 'Compare the signature base with the one that the store builds. Behind a proxy, @authority and @path must be those the client used. An ES256 signature is 64 raw bytes, not DER.',
  },
  key_not_found: {
    message: 'The store did not find our key in the platform profile.',
    fix: "Name a profile that holds the key: Cartwright's own address, or a fresh copy of it. Shopify's test profile does not. Read `keys` from 2026-08-25 on, and `signing_keys` before.",
  },
  digest_mismatch: {
    message: 'Our Content-Digest does not match the body that the store read.',
    fix: 'Hash the raw bytes as they arrived, before any framework parses the JSON and writes it out again.',
  },
  algorithm_unsupported: {
    message: 'The store does not accept our signature algorithm.',
    fix: "Verify ES256, which UCP makes mandatory. Take the algorithm from the key's curve, since there is no `alg` parameter.",
  },
  reply_signature_invalid: {
    message: "The signature on the store's reply does not verify.",
    fix: 'Sign @status, content-digest and content-type as they leave the last proxy, with a key that the profile publishes. Compare the signature base with yours.',
  },
});

export const authNote = defineNotes({
  credential_withheld: {
    message:
      'The stored credential was not sent, because this origin was not among those of the store when you connected.',
    fix: 'If the store has really moved its endpoint, connect again.',
    cases: {
      shopify: {
        message: "No token was sent, because Shopify's tokens go only to Shopify's own endpoints.",
        fix: "At a Shopify store, use its myshopify.com endpoint. At any other, give the store's token URL (`token_url`, `--token-url`).",
      },
    },
  },
  digest_not_checked: {
    message:
      "The reply's signature is valid, but its Content-Digest could not be checked, because the reply was compressed.",
    fix: 'Send signed replies uncompressed. A proxy that changes the compression also breaks the digest for every client.',
  },
});
