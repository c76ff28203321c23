# yaml-language-server: $schema=../scenario.schema.json
name: WELCOME10 takes 10% off, until it is taken away
steps:
  - checkout:
      items: [{ id: red-roses-12-stems-paper, quantity: 2 }]
      discount_codes: [WELCOME10]
    expect:
      status: ready_for_complete
      totals: { subtotal: 7800, discount: -780 }
  - update_checkout: { discount_codes: [] }
    expect:
      totals: { discount: 0 }
