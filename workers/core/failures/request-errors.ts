import type { CatalogEntry } from './define.ts';

// The ways a store turns a request away that read the same over MCP and REST.

export const UNAUTHORIZED = {
  message: 'The store wants credentials for this request.',
  fix: 'Connect to the store and sign in, or send its key with `headers` (`--header "Authorization: Bearer …"`).',
  cases: {
    forbidden: {
      message: 'The store does not allow this caller to make this request.',
      fix: 'Connect with an account that has the scope, or send a key that does. If the request is public, look for a firewall rule that blocks it.',
    },
    untrusted: {
      message: 'The store serves only platforms that it has approved, and ours is not among them.',
      fix: 'Have the store trust the origin of our profile. `--profile-listen PORT` keeps that origin the same from run to run (`--profile-url` names a published profile), and `--sign` proves that the profile is ours.',
    },
    unsigned: {
      message: 'The store serves only callers that sign their requests.',
      fix: 'Pass `--sign`, or connect with "Sign requests". The store reads our key from our profile: if it cannot reach that, or trusts only certain addresses, add `--profile-listen`.',
    },
    mandate: {
      message: 'The store wants an AP2 mandate for this payment. Cartwright does not declare AP2, and cannot sign one.',
      fix: "Demand a mandate only when the agent's profile declares the AP2 extension too. From any other agent take an ordinary payment, or hand over with `requires_escalation` and a `continue_url`.",
    },
    agent_token: {
      message: "Shopify allows this tool only to an agent with a token, which a buyer's sign-in does not supply.",
      fix: 'Use the client id and secret from Catalogs in Shopify\'s Dev Dashboard: "Client credentials" in the playground, or `--client-id`. Completing a checkout and reading orders each need Shopify\'s permission besides. Without it, send the buyer to `continue_url`.',
    },
    buyer_ip: {
      message: 'The store wants the header `Shopify-Buyer-IP` on every call that has a token.',
      fix: 'Give an IP address for the buyer beside the client credentials (`buyer_ip`, `--buyer-ip`), or send `--header "Shopify-Buyer-IP: ADDRESS"`. Cartwright never sends yours unasked.',
    },
    missing_header: {
      message: 'The store wants a request header that was not sent.',
      fix: 'Add the header that the store names, with `headers` (`--header "Name: value"`).',
    },
  },
} as const satisfies CatalogEntry;

export const BUSINESS_OUTCOME = {
  message: 'The store turned the sale down, and sent that business outcome as a protocol error.',
  fix: 'Act on what the store said: choose another item, quantity, address or payment. If the store is yours, answer with a result (HTTP 200) and `messages`, as UCP requires from 2026-04-08.',
} as const satisfies CatalogEntry;

export const HTTP_CASES = {
  rate_limited: {
    message: 'The store is limiting how fast it can be called.',
    fix: 'Wait, then call less often. If the store is yours, raise the limit for agents and send `Retry-After`.',
  },
  bad_gateway: {
    message: 'A proxy in front of the store could not get an answer from it.',
    fix: 'Check that the application behind the proxy or CDN is running, and that the proxy forwards to its port.',
  },
  unavailable: {
    message: 'The store is overloaded or down for maintenance.',
    fix: 'Try again later. If the store is yours, check its capacity and maintenance mode, and send `Retry-After`.',
  },
  gateway_timeout: {
    message: 'A proxy in front of the store gave up waiting for it.',
    fix: "Find what is slow in the store's handler, or raise the proxy's timeout.",
  },
  conflict: {
    message: 'The request conflicts with an earlier one, or with the state of the resource.',
    fix: 'Use a new idempotency key for a changed request, and read the resource to see whether it can still change.',
  },
} as const;

export const OUTCOME_UNKNOWN = {
  message: 'The call may have placed an order, and Cartwright could not confirm it either way. It was not sent again.',
  fix: "Read the checkout again, or look in the store's orders, before you try again.",
  cases: {
    interrupted: {
      message:
        'Cartwright was stopped while this call was at the store. It may have placed an order, and was not sent again.',
      fix: "Read the checkout again, or look in the store's orders, before you try again.",
    },
    interrupted_write: {
      message: 'Cartwright was stopped while this call was at the store, which may or may not have carried it out.',
      fix: 'Read the cart, checkout or booking to find out.',
    },
  },
} as const satisfies CatalogEntry;
