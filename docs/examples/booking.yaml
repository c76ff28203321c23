# yaml-language-server: $schema=../scenario.schema.json
# For hotel.local. The others are for flower-shop.local.
name: A room can be held, and let go
steps:
  - book: { item: harbour-house/courtyard-double/flexible }
    expect:
      status: ready_for_complete
      totals: { total: { min: 12000 } }
  - cancel: booking
    expect: { status: canceled }
