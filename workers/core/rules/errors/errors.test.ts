import { testRules } from '../../../../test/support/rule-tester.ts';

testRules({
  'business-outcome': 'get_checkout (the unknown-id probe) failed with JSON-RPC error -32602.',
  'unknown-item': 'create_checkout took a made-up id, with no message about it.',
  'unknown-id': 'get_checkout answered a made-up id with no error.',
  'zero-quantity': 'create_checkout took a quantity of 0, with no message about it.',
});
