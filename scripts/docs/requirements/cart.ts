import type { PageRequirements } from './requirement.ts';

export const cart = {
  title: 'Cart, with its REST and MCP bindings',
  page: 'cart',
  requirements: [
    ['A cart has the members that its schema requires', ['reply-schema', 'envelope', 'minor-units']],
    ['A checkout made from a cart takes its contents', ['cart-converts', 'discount-carried']],
    ['What the request says of those contents is ignored', ['cart-converts']],
    ['A cart with an incomplete checkout gives that one again', ['cart-converts-once']],
    [
      'An outstanding action blocks no unrelated operation',
      { hidden: "What an action relates to is the extension's own business." },
    ],
    ['An update replaces the whole cart', ['update-replaces', 'items-as-asked']],
    ['A cancel returns the cart as it last was', ['cart-cancel']],
    ['A quantity is revised only with a message', ['items-as-asked', 'impossible-quantity']],
    ['A line that is not sold by the piece names its unit', ['sale-basis']],
    ['A unit that the caller asserts is compared with the one that the item is sold in', ['quantity-unit']],
    ['A line costs its price times its quantity', ['line-total']],
    ['Totals have the form of those of a checkout', ['one-total', 'total-signs', 'total-label', 'total-lines']],
    ['REST: bodies are JSON', ['journey', 'json-content-type', 'no-crash']],
    ['REST: endpoints use HTTPS, with TLS 1.3', ['tls-version']],
    ['REST: an idempotency key is kept for 24 hours', { unchecked: 'An audit does not wait a day.' }],
    ['REST: a repeated key and body get the stored result', ['idempotent-retry']],
    ['REST: a repeated key with another body gets 409', ['idempotent-conflict']],
    ['MCP: JSON-RPC 2.0 is followed, over streamable HTTP', ['journey', 'no-crash']],
    ['MCP: all four cart tools are offered', ['cart-tools']],
    [
      'MCP: errors have the codes that the overview gives',
      ['agent-required', 'agent-malformed', 'idempotent-conflict'],
    ],
    ['MCP: a business outcome is a result with messages', ['business-outcome', 'cart-gone']],
    ['MCP: input is validated against the schemas', ['impossible-quantity', 'caller-price', 'caller-members']],
  ],
} satisfies PageRequirements;
