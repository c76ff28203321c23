import type { PageRequirements } from './requirement.ts';

const OWN_CLAIMS = 'Only the store knows which claims it accepts, and what proves them.';

export const checkout = {
  title: 'Checkout, with its REST and MCP bindings',
  page: 'checkout',
  requirements: [
    [
      'A checkout has the members that its schema requires',
      ['reply-schema', 'envelope', 'minor-units', 'message-shape'],
    ],
    ['A unit that the caller asserts is compared with the one that the item is sold in', ['quantity-unit']],
    ['A line in a unit that is not converted is rejected with a message', ['quantity-unit']],
    ['A revised quantity is shown on the line, with a message', ['items-as-asked', 'over-stock']],
    ['A quantity is never silently read as another', ['items-as-asked', 'impossible-quantity']],
    ['A line that is not sold by the piece names its unit', ['sale-basis']],
    ['A line costs its price times its quantity, rounded once', ['line-total']],
    [
      'A line that is priced by another measure carries `unit_price`',
      { hidden: 'Only the store knows what it prices by.' },
    ],
    ['There is no order while completion is in progress', ['early-order']],
    ['An update during completion changes nothing, and gets an error', ['pending-frozen']],
    [
      'An action that holds up completion gives `incomplete`, and an error that points at it',
      { unchecked: 'It takes an extension that defines an action, and the audit negotiates none.' },
    ],
    [
      'An action that needs an update is shown before completion is accepted',
      { hidden: "What an action needs is the extension's own business." },
    ],
    ["A message's path is JSONPath", ['message-path']],
    ['An unknown eligibility claim does not block the checkout', ['eligibility-unknown']],
    ['No order is placed while an accepted claim is unresolved', { hidden: OWN_CLAIMS }],
    ['A claim that fails verification gives the recoverable error `eligibility_invalid`', { hidden: OWN_CLAIMS }],
    ['That error points at the action that holds it up', { hidden: OWN_CLAIMS }],
    [
      'Eligibility and policy are enforced on binding data, not on context',
      { hidden: "The store's policies are its own." },
    ],
    [
      'A warning that must stay in view is marked as a disclosure',
      { hidden: 'Only the store knows which warnings the law asks for.' },
    ],
    [
      "A disclosure of a policy has the policy's type as its code",
      { hidden: 'That code is the only sign that the two belong together.' },
    ],
    ['An escalation has a `continue_url`', ['escalation-url', 'continue-url-opens']],
    ['An escalation has a message for the buyer', ['escalation-message']],
    ['`continue_url` is an absolute HTTPS address', ['continue-url-https', 'reply-schema']],
    ['A confirmation email follows the order', { hidden: "It goes to the buyer's mailbox." }],
    [
      'The same input gives the same checkout',
      ['same-terms', 'status-follows', 'line-price', 'currency-stable', 'read-back', 'parity-totals', 'sequence'],
    ],
    ['An update replaces the whole state', ['update-replaces', 'buyer-kept']],
    ['A completed checkout never changes', ['completed-final', 'read-back']],
    ['There is one subtotal and one total', ['one-total']],
    ['Discounts are negative, and charges are not', ['total-signs']],
    ["A total of the store's own type has a label", ['total-label']],
    ['Sub-lines add up to their entry', ['total-lines']],
    ['REST: bodies are JSON', ['journey', 'json-content-type', 'no-crash']],
    ['REST: endpoints use HTTPS, with TLS 1.3', ['tls-version']],
    ['REST: an idempotency key is kept for 24 hours', { unchecked: 'An audit does not wait a day.' }],
    ['REST: a repeated key and body get the stored result', ['idempotent-retry', 'complete-retry']],
    ['REST: a repeated key with another body gets 409', ['idempotent-conflict']],
    ['MCP: JSON-RPC 2.0 is followed, over streamable HTTP', ['journey', 'no-crash']],
    ['MCP: all five checkout tools are offered', ['checkout-tools']],
    ['MCP: operations are called through `tools/call`', ['journey']],
    [
      'MCP: errors have the codes that the overview gives',
      ['agent-required', 'agent-malformed', 'idempotent-conflict'],
    ],
    ['MCP: a business outcome is a result with messages', ['business-outcome', 'unknown-item', 'unknown-id']],
    [
      'MCP: input is validated against the schemas',
      ['impossible-quantity', 'zero-quantity', 'caller-price', 'caller-members'],
    ],
  ],
} satisfies PageRequirements;
