import { testRules } from '../../../../test/support/rule-tester.ts';

testRules({
  journey:
    'At the ready step: With everything given, the status is incomplete. The store says: Add the florist code. (missing at $.florist_code)',
  'catalog-item': `create_cart does not know "glass-vase-small", a variant id from the store's own catalog.`,
  'reply-wrapped': 'The reply to create_checkout is wrapped in {"checkout": …}.',
  'update-method': 'update_checkout takes PATCH, and answers 405 to the PUT that UCP wants.',
  'flat-arguments': 'search_catalog reads flat arguments, not catalog.* as agents send them.',
  'optional-members':
    'create_checkout refuses a valid request, and takes it with `item.title`, … added. The store said: “item.title is required. (invalid_request)”',
  'item-found': 'Nothing on sale was found by searching for "gift", "classic", "shirt", "rose", "coffee", "a", "*".',
});
