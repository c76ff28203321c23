# yaml-language-server: $schema=../scenario.schema.json
name: Standard delivery is free from $100
steps:
  - checkout:
      items: [{ id: red-roses-12-stems-paper, quantity: 2 }]
      shipping_option: Standard delivery
    expect:
      totals: { fulfillment: 599 }
  - update_checkout:
      items: [{ id: red-roses-12-stems-paper, quantity: 3 }]
    expect:
      totals: { subtotal: { min: 10000 }, fulfillment: 0 }
