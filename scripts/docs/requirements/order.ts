import type { PageRequirements } from './requirement.ts';

export const order = {
  title: 'Orders',
  page: 'order',
  requirements: [
    ['An order keeps every line that was bought', ['order-matches', 'webhook-payload']],
    ['Lines stay listed after a later edit or exchange', { hidden: 'Only the store can edit an order.' }],
    ['A settlement by measure states the measure', { hidden: 'Only the store knows that it weighed anything.' }],
    ['A settled measure is in the unit of the price', ['order-consistent']],
    ['Every reply holds the whole order', ['reply-schema', 'order-matches']],
    ['Order reads are authenticated', ['order-private']],
    [
      'A platform reads only the orders that it placed',
      {
        unchecked:
          'It takes a second platform, with a host and a key of its own. Cartwright has one of each, and a store may rightly take two profiles on one host for one platform.',
      },
    ],
    ['`get_order` is served over MCP, and its route over REST', ['order-readable', 'unknown-order']],
    ['REST replies are JSON', ['no-crash']],
    ['REST is served over HTTPS, with TLS 1.3', ['tls-version']],
    ['A new order is sent to the webhook, complete', ['webhook-sent', 'webhook-payload']],
    ['Later events hold the whole order too', { hidden: 'Only the store can ship or refund an order.' }],
    ['A webhook has `Webhook-Id` and `Webhook-Timestamp`', ['webhook-headers']],
    ["A webhook names the store's profile in `UCP-Agent`", ['webhook-headers']],
    ['A webhook is signed by RFC 9421, with a digest of its body', ['webhook-signature', 'webhook-keys']],
    ['A failed delivery is retried', ['webhook-retry']],
  ],
} satisfies PageRequirements;
