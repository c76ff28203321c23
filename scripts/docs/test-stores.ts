import { listTestStores } from '../../workers/test-stores/directory.ts';

function faultTable(): string {
  const rows = listTestStores()
    .filter(({ fault }) => fault !== null && !fault.startsWith('rule-'))
    .map(
      ({ name, fault, title, expect }) =>
        `| \`${fault}\`${name === 'hotel' ? ' (hotel)' : ''} | ${title} | \`${expect}\` |`,
    );
  return ['| Fault | What goes wrong | Raises |', '|---|---|---|', ...rows].join('\n');
}

export default function testStores(): string {
  return `# The test stores

Three small stores are built in, to learn UCP on and to test a client against. Nothing in them is real, so Cartwright
places orders there without asking. They share no code with the rest of Cartwright.

| Store | Sells | UCP version | Transports |
|---|---|---|---|
| \`flower-shop.local\` | 20 products, in USD and EUR | 2026-08-25, and 2026-04-08 | MCP, REST, embedded checkout |
| \`hotel.local\` | rooms in three hotels, in EUR, USD and JPY | the lodging draft, 2026-09-24 | MCP, REST |
| \`shopify-like.local\` | the same flowers, [as Shopify would serve them](shopify.md#the-test-store) | 2026-08-25, and 2026-04-08 | MCP, embedded checkout |

These names work wherever Cartwright takes a domain, with no DNS entry. To point another client at a store, serve it:

\`\`\`sh
cartwright store flower-shop --port 3000
\`\`\`

Its profile is then at \`http://127.0.0.1:3000/.well-known/ucp\`, MCP at \`/mcp\` and REST under \`/rest\`.

Each workspace has its own stock, carts and bookings. A server keeps them [for a limited time](limits.md#retention).
The command keeps them in memory until it exits, so use \`cartwright store\` for anything
that takes more than one call.

## Paying

The token \`tok_visa\` approves and \`tok_decline\` declines. After a decline, complete again with another token.

\`\`\`json
{
  "payment": {
    "instruments": [
      { "id": "card_1", "handler_id": "test_card", "type": "card", "credential": { "type": "token", "token": "tok_visa" } }
    ]
  }
}
\`\`\`

## The flower shop

A checkout is ready once it has the buyer's email, an address and a shipping option. Its messages say which is missing.
From 2026-08-25 a \`pickup\` method may take the place of the address: select \`shop_market\` or \`shop_station\`.

| To see | Do this |
|---|---|
| Everything, in pages | Search for \`*\` |
| Two options on one product | Get \`red-roses\` |
| Out of stock | Buy \`blue-hydrangeas-standard\`, or more than three \`peonies-standard\`. Stock is reset at midnight UTC |
| Euros | Send \`context.currency: "EUR"\`, or a country that uses them |
| A discount | Use \`WELCOME10\`, or \`BLOOM5\` on $30 or more. \`LASTSPRING\` has expired |
| Free shipping | Spend $100 |
| An undeliverable address | Ship to \`AQ\` |
| \`requires_escalation\` | Spend over $1,000, or leave the fulfillment extension out of your profile |
| Expiry | Wait a day for a cart and six hours for a checkout, or use the \`short-expiry\` fault |

Each order is sent, signed, to the \`webhook_url\` in your platform profile, and retried up to three times. The shop posts
only to [Cartwright's own inboxes](webhooks.md) or, under \`cartwright store\`, to an address on loopback.

\`search_shop_catalog\` and \`get_product_details\` are the older names that some stores still use. They are MCP only.

## The hotel

UCP has no lodging search, so the hotel adds an MCP tool of its own, \`search_properties\`. Each stay that it returns can
be sent as it is in \`create_booking_session\`, over either transport. A booking session lasts 30 minutes, and is ready once it
has a booker with a name and an email address or phone number.

| To see | Do this |
|---|---|
| All three payment timings | Book the \`flexible\` rate, then update \`payment.selected_term_id\` to \`deposit\` |
| Booking with no card | Select \`pay_at_property\` |
| A rate with no refund | Book the \`saver\` rate |
| A disclosure | Book anything: each hotel has a local tax |
| No availability | Book \`river-suite\` at \`harbour-house\` over a Saturday night, or twice for the same night |
| \`totals_changed\` | Update the dates or the rate |

## Where they are lenient

- They read your platform profile only if it is Cartwright's own or, on your machine, on loopback. Any other address is
  accepted unread, with every capability, at the version of the endpoint called.
- Over MCP the catalog can be read with no \`meta\` at all, so that general MCP clients can browse it.
- An idempotency key is compared with the arguments and not with the raw body, so it works across transports.
- An order can be read by the platform that placed it, known only by the origin of its profile address.

## Faults

\`FAULT.flower-shop.local\` is the shop with one thing wrong, and so is \`cartwright store flower-shop --fault FAULT\`.
Repeat \`--fault\` for several at once.
\`GET /api/v1/test-stores\` lists them. On a port, \`tls-failed\` redirects to an HTTPS address that speaks no TLS, and
\`dns-failed\` is not offered. Besides these, the fault \`rule-ID\` breaks the [audit rule](rules.md) of that id.

${faultTable()}

To add one, put an object in a list under \`workers/test-stores/faults/\`; \`fault.ts\` there describes its hooks.
`;
}
