import type { CatalogueEntry } from './define.ts';

// The ways a store turns a request away that read the same over MCP and REST.

export const UNAUTHORIZED = {
  message: 'The store wants credentials for this request.',
  fix: 'Connect to the store and sign in, or send its key with `headers` (`--header "Authorization: Bearer …"`).',
  cases: {
    forbidden: {
      message: 'The store does not allow this caller to make this request.',
      fix: 'Connect with an account that has the scope, or send a key that does. If the request is public, look for a firewall rule that blocks it.',
    },
    missing_header: {
      message: 'The store wants a request header that was not sent.',
      fix: 'Add the header that the store names, with `headers` (`--header "Name: value"`).',
    },
  },
} as const satisfies CatalogueEntry;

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
} as const satisfies CatalogueEntry;
