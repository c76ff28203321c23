import { defineNotes } from './define.ts';

/** Labels on a call, whether or not it succeeded: the things that most often stop an agent. */
export const toolProblem = defineNotes({
  invalid_arguments: {
    message: "The arguments do not fit the tool's schema.",
    fix: 'Correct the field that is named. If models keep getting it wrong, give it a type, a description and an example in the schema.',
    cases: {
      rejected: {
        message: 'The store rejected the arguments.',
        fix: "Correct what the store names, and declare that requirement in the tool's schema so that an agent can know it beforehand.",
      },
    },
  },
  timeout: {
    message: 'The store did not answer in time.',
    fix: 'Find what is slow in this tool. Agents give up after some seconds, and cannot tell whether a slow write took place.',
  },
  variant_mismatch: {
    message: 'The store does not know a variant id that was sent.',
    fix: "Send the id of a variant, not of its product, exactly as the catalog gave it. If it did come from the catalog, make the cart and checkout accept the catalog's ids.",
    cases: {
      own_id: {
        message: 'The store does not know an id from its own catalog.',
        fix: "Make `line_items[].item.id` take the catalog's `variants[].id`. Agents send the id of a variant, not of its product.",
      },
    },
  },
  missing_checkout_url: {
    message: 'The checkout has no `continue_url`, so an agent has nowhere to send the buyer.',
    fix: 'Return an absolute `continue_url` until the checkout is completed or canceled.',
  },
  pickup_dropped: {
    message: 'The store dropped the `pickup` method without a message.',
    fix: 'If you offer no pickup, say so in `messages`. Otherwise the buyer expects to collect what you will ship.',
  },
  transport_error: {
    message: 'The transport failed before the tool could answer.',
    fix: 'Fix the endpoint. Most agents use one transport only, and do not fall back as Cartwright does.',
  },
});

/** What an endpoint did that Cartwright could work around, though another client may not. */
export const endpointAdvice = defineNotes({
  endpoint_cors_missing: {
    message: 'The endpoint sends no CORS headers. This concerns only agents that run in a browser.',
    fix: 'To serve those too, answer `OPTIONS`, send `Access-Control-Allow-Origin`, and expose `Mcp-Session-Id`.',
  },
  tools_by_platform: {
    message: 'Shopify writes these tools and their schemas, and gives every store the same ones.',
    fix: 'Only Shopify can fix a finding about them. Report it to Shopify Support.',
  },
  no_initialize: {
    message: 'The MCP server refused `initialize`, so Cartwright carried on without a handshake.',
    fix: 'Implement `initialize`, or the 2026-07-28 revision of MCP. Most clients stop here.',
  },
  operations_as_methods: {
    message: 'The MCP server takes operations as JSON-RPC methods, and not through `tools/call`.',
    fix: 'Implement `tools/list` and `tools/call`, which is all that MCP clients send.',
  },
  tool_list_cut: {
    message: 'The tool list was not read to its end.',
    fix: 'Leave `nextCursor` out of the last page, never give a cursor twice, and keep the list short.',
  },
  tool_list_empty_cursor: {
    message: 'The last page of the tool list has an empty `nextCursor`, which leads to no further page.',
    fix: 'Leave `nextCursor` out of the last page. Since MCP 2026-07-28 a client must follow an empty one, and may loop or fail.',
  },
  tool_unreadable: {
    message: 'The tool list has entries that are not tools, which were left out.',
    fix: 'Make each entry an object with a `name`. One bad entry makes many clients reject the whole list.',
  },
  reply_repaired: {
    message: 'The reply was not clean JSON, and Cartwright had to recover it.',
    fix: 'Send JSON and nothing else: no byte order mark, notices or debug output.',
  },
  outcome_as_http_error: {
    message: 'The store sent a business outcome with an HTTP error status.',
    fix: 'Answer out of stock and `requires_escalation` with 200 and `messages`. Many clients never read the body of an error.',
  },
  idempotency_key_reused: {
    message: 'An earlier attempt at this order has an unknown outcome, so this one carried the same idempotency key.',
    fix: 'If the store refuses the key because the arguments differ, it did get the first attempt: read the checkout before you try again.',
  },
  order_confirmed: {
    message: 'The reply to the order was lost. Reading the checkout again showed that the order was placed.',
    fix: "Find why the reply failed in the store's logs. An agent that retried here could order twice.",
  },
});
