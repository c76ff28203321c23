import { testRules } from '../../../../test/support/rule-tester.ts';

testRules({
  'business-outcome': 'get_checkout answers an unknown id with JSON-RPC error -32602, not a result with messages.',
  'unknown-item': 'create_checkout took a made-up id, with no message about it.',
  'unknown-id': 'get_checkout answered a made-up id with no error.',
  'zero-quantity': 'create_checkout took a quantity of 0, with no message about it.',
  'error-shape': 'The 422 for create_checkout has {detail} in place of {code, content}.',
  'error-internals': 'The error for create_checkout shows a stack trace.',
  'malformed-json': 'Malformed JSON got HTTP 500.',
  'required-member': 'create_checkout took a line with no item, with no message about it.',
});
