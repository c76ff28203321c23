# yaml-language-server: $schema=../scenario.schema.json
name: An order is announced by webhook
steps:
  - checkout:
      items: [{ id: glass-vase-small }]
    capture:
      checkout: $.id
  - pay: { token: tok_visa }
  - webhook: { timeout_ms: 5000 }
    expect:
      match:
        $.checkout_id: "{{checkout}}"
