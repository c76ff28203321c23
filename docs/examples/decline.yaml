# yaml-language-server: $schema=../scenario.schema.json
name: A declined card can be followed by a good one
steps:
  - cart:
      items: [{ id: glass-vase-small }]
  - checkout:
    capture:
      checkout: $.id
  - pay: { token: tok_decline }
    expect:
      message: payment_failed
      match:
        $.order: { exists: false }
  - pay: { token: tok_visa }
    capture:
      order: $.order.id
    expect: { status: completed }
  - call: { tool: get_checkout, arguments: { id: "{{checkout}}" } }
    expect:
      match:
        $.order.id: "{{order}}"
