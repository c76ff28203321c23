# yaml-language-server: $schema=../scenario.schema.json
name: A sold-out variant is shown as such, and cannot be bought
steps:
  - search: blue hydrangeas
    expect:
      match:
        $.products[0].variants[0].availability.available: false
    capture:
      variant: $.products[0].variants[0].id
  - checkout:
      items: [{ id: "{{variant}}" }]
    expect:
      outcome: refused
      message: out_of_stock
