import { testRules } from '../../../../test/support/rule-tester.ts';

testRules({
  'agent-required': 'get_checkout was served as usual for a request with no profile.',
  'agent-unreachable': 'get_checkout was served as usual for a profile that answers 404.',
  'agent-malformed': 'get_checkout was served as usual for a profile whose `ucp` is not an object.',
  'agent-version': 'get_checkout was served as usual for a profile of version 2999-01-01.',
  'agent-disjoint': 'get_checkout was served as usual for a profile with no capabilities.',
});
