import type { Version } from '../../workers/core/ucp/versions.ts';
import type { Kind } from './oracle.ts';

// The specification's examples leave many optional members out. These replies have them all, so mutations reach them.

const url = 'https://example.com/a';
const time = '2026-08-25T12:00:00Z';
const description = { plain: 'p', html: 'h', markdown: 'm' };
const links = [{ type: 'terms_of_service', url, title: 't' }];
const media = [{ type: 'image', url, alt_text: 'a', width: 1, height: 1 }];
const person = { first_name: 'f', last_name: 'l', full_name: 'n', email: 'e', phone_number: 'p' };
const place = { address_country: 'US', address_region: 'r', postal_code: 'z' };
const address = { ...person, ...place, street_address: 's', extended_address: 'e', address_locality: 'l' };
const price = { amount: 100, currency: 'USD' };
const measure = { unit: 'C62', scale: 0, display_text: 'each', value: 1 };
const unitPricing = {
  quantity_unit: { unit: 'KGM', scale: 3, display_text: 'kg', increment: 5 },
  unit_price: { ...price, measure, reference: measure },
};
const item = { id: 'i', title: 't', price: 100, image_url: url, ...unitPricing };
const term = {
  id: 't',
  title: 't',
  description,
  schedules: [{ id: 's', type: 'immediate', description, due_at: time, amount: 1 }],
};
const policy = { type: 'dev.ucp.lodging.policy.cancellation', description, applies_to: ['$'], url, refundability: 'r' };
const challenge = [{ id: 'a', config: { payment_instrument_id: 'p', url } }];
const notices = {
  messages: [
    { type: 'error', code: 'c', content: 'c', severity: 'recoverable', path: '$', content_type: 'plain' },
    { type: 'warning', code: 'c', content: 'c', presentation: 'notice', image_url: url, url },
    { type: 'info', code: 'c', content: 'c' },
  ],
  actions: { 'dev.ucp.common.payment.three_ds_challenge': challenge },
  policies: [policy],
};
const hints = {
  context: {
    ...place,
    ...{ intent: 'i', language: 'en', currency: 'USD', location: 'l', eligibility: ['com.example.member'] },
    payment: [{ handler: 'com.example.pay', types: ['card'] }],
  },
  signals: { 'dev.ucp.buyer_ip': '::1', 'dev.ucp.user_agent': 'u' },
  attribution: { source: 's' },
};

function envelope(version: Version) {
  const entity = { version, spec: url, schema: url, id: 'i', config: {} };
  if (version === '2026-01-11')
    return { version, capabilities: [{ ...entity, name: 'com.example.a', extends: 'a.b' }] };
  const constraints = { required: ['brand'], properties: { brand: { enum: ['visa'] } }, anyOf: [{ required: ['x'] }] };
  const config = { delegate: ['payment.credential'], color_scheme: ['dark'] };
  return {
    version,
    status: 'success',
    map_order: { payment_handlers: ['com.example.pay'] },
    services: { 'dev.ucp.shopping': [{ ...entity, transport: 'embedded', endpoint: url, config }] },
    capabilities: { 'com.example.a': [{ ...entity, extends: 'a.b' }] },
    payment_handlers: { 'com.example.pay': [{ ...entity, available_instruments: [{ type: 'card', constraints }] }] },
  };
}

function totalsFor(version: Version) {
  const april = version >= '2026-04-08';
  return [
    { type: 'subtotal', amount: 100, display_text: 'd' },
    { type: 'discount', amount: april ? -1 : 1 },
    { type: april ? 'deposit' : 'fee', amount: 1, display_text: 'd', lines: [{ display_text: 'd', amount: 1 }] },
    { type: 'total', amount: 100 },
  ];
}

function session(version: Version) {
  const handler = { id: 'h', name: 'n', version, spec: url, config_schema: url, instrument_schemas: [url], config: {} };
  const card = { brand: 'b', last_digits: '1', expiry_month: 1, expiry_year: 2030, rich_card_art: url };
  const instrument = { id: 'p', handler_id: 'h', type: 'card', selected: true, amount: 1, display: {}, ...card };
  const instruments = [{ ...instrument, billing_address: address, credential: { type: 'token' } }];
  return {
    ...{ ucp: envelope(version), id: 'c', status: 'completed', currency: 'USD', totals: totalsFor(version), links },
    ...{ expires_at: time, continue_url: url, ...hints, ...notices },
    payment: { handlers: [handler], selected_instrument_id: 'p', instruments, terms: [term], selected_term_id: 't' },
  };
}

function checkout(version: Version) {
  const august = version >= '2026-08-25';
  const totals = totalsFor(version);
  const decision = { granted: true, source: 'business', description: 'd', links };
  const times = { earliest_fulfillment_time: time, latest_fulfillment_time: time };
  const option = { id: 'o', title: 't', description: august ? description : 'd', carrier: 'c', totals, ...times };
  const groups = [{ id: 'g', line_item_ids: ['l'], options: [option], selected_option_id: 'o' }];
  const method = { id: 'm', line_item_ids: ['l'], selected_destination_id: null, groups };
  const shop = { id: 's', type: 'business_location', address, ...(august && { name: 'n' }) };
  const applied = {
    code: 'c',
    title: 't',
    amount: 1,
    automatic: false,
    method: 'each',
    priority: 1,
    provisional: true,
  };
  return {
    ...session(version),
    line_items: [{ id: 'l', item, quantity: 1, totals, parent_id: 'p' }],
    buyer: {
      ...person,
      consent: august
        ? { 'com.example.ads': { ...decision, segments: { 'com.example.sms': decision } } }
        : { marketing: true },
    },
    order: { id: 'o', label: 'l', permalink_url: url },
    ap2: { merchant_authorization: 'a..b', checkout_mandate: 'a.b.c~d' },
    discounts: { codes: ['c'], applied: [{ ...applied, eligibility: 'a.b', allocations: [{ path: '$', amount: 1 }] }] },
    fulfillment: {
      methods: [
        { ...method, type: 'shipping', destinations: [{ id: 'd', type: 'shipping_address', ...address }] },
        { ...method, type: 'pickup', destinations: [shop], groups: [] },
      ],
      available_methods: [{ type: 'pickup', line_item_ids: ['l'], fulfillable_on: 'now', description: 'd' }],
    },
  };
}

function order(version: Version) {
  const totals = totalsFor(version);
  const line_items = [{ id: 'l', quantity: 1, measure }];
  const event = { id: 'e', occurred_at: time, type: 't', line_items, description: 'd' };
  const expectation = { ...event, method_type: 'digital', destination: address, fulfillable_on: 'now' };
  return {
    ...{ ucp: envelope(version), id: 'o', label: 'l', checkout_id: 'c', permalink_url: url, currency: 'USD', totals },
    line_items: [{ id: 'l', item, quantity: { original: 1, total: 1, fulfilled: 0 }, totals, status: 'partial' }],
    fulfillment: {
      expectations: [expectation],
      events: [{ ...event, tracking_url: url, tracking_number: 'n', carrier: 'c' }],
    },
    adjustments: [{ ...event, status: 'pending', amount: -1, totals }],
    ...{ ...notices, attribution: hints.attribution, payment: { accepted_term: term } },
  };
}

function product() {
  const availability = { available: true, status: 'in_stock' };
  const selected = [{ name: 'n', id: 'i', label: 'l' }];
  const listing = {
    ...{ id: 'p', handle: 'h', title: 't', description, url, media, tags: ['t'], metadata: {} },
    categories: [{ value: 'v', taxonomy: 't' }],
    rating: { value: 4.5, scale_min: 1, scale_max: 5, count: 2 },
  };
  const method = {
    type: 'pickup',
    description,
    availability,
    location: 'l',
    options: [{ id: 'o', title: 't', description }],
  };
  const variant = {
    ...{ ...listing, ...unitPricing, sku: 's', price, list_price: price, availability, options: selected },
    barcodes: [{ type: 'EAN', value: '1' }],
    seller: { name: 'n', links },
    inputs: [{ id: 'p', match: 'exact' }],
    fulfillment: { methods: [method] },
  };
  const range = { min: price, max: price };
  const options = [{ name: 'n', values: [{ id: 'i', label: 'l', available: true, exists: true }] }];
  return { ...listing, price_range: range, list_price_range: range, options, selected, variants: [variant] };
}

function booking(version: Version) {
  const party = { adults: 1, children: 1, total: 2 };
  const capacity = { ...party, child_age_ranges: [{ ages: { min: 0, max: 5 }, limit: 1 }] };
  const stay = {
    id: 's',
    stay_dates: { start_date: '2027-01-01', end_date: '2027-01-02' },
    accommodation_type: { id: 'a', title: 't', description: 'd', capacity, media },
    rate_plan: { id: 'r', title: 't', description: 'd' },
    occupancy: { ...party, child_ages: [4] },
    guest_assignments: [{ guest_id: 'g', role: 'primary' }],
    totals: totalsFor(version),
  };
  return {
    ...session(version),
    property: { id: 'p', name: 'n', address, media },
    stays: [stay],
    booker: { email: 'e', birthdate: '1990-01-01', company: 'c', address },
    guests: [{ id: 'g', first_name: 'f', last_name: 'l', age: 30 }],
    travel_purpose: 'leisure',
    confirmation: { id: 'c', label: 'l', pincode: '1', permalink_url: url },
  };
}

// biome-ignore lint/suspicious/noExplicitAny: test data
export function fullReplies(version: Version): { version: Version; kind: Kind; payload: any }[] {
  const catalog = { ucp: envelope(version), ...notices };
  const pagination = { cursor: 'c', has_next_page: true, total_count: 2 };
  const payloads = {
    checkout: checkout(version),
    cart: checkout(version),
    order: order(version),
    search: { ...catalog, products: [product()], pagination },
    lookup: { ...catalog, products: [product()] },
    product: { ...catalog, product: product() },
    booking: booking(version),
    error: { ucp: { ...envelope(version), status: 'error' }, messages: notices.messages, continue_url: url },
  };
  // Through text, so that no two members are one object.
  return Object.entries(payloads).map(([kind, payload]) => ({
    version,
    kind: kind as Kind,
    payload: JSON.parse(JSON.stringify(payload)),
  }));
}
