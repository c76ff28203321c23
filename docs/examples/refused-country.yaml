# yaml-language-server: $schema=../scenario.schema.json
name: Nothing is shipped to Antarctica
steps:
  - checkout:
      items: [{ id: glass-vase-small }]
      ship_to: { address_country: AQ }
    expect:
      status: incomplete
      message: address_undeliverable
