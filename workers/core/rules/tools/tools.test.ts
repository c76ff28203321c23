import { testRules } from '../../../../test/support/rule-tester.ts';

testRules({
  'tools-listed':
    'The MCP server failed while handling the request. The store said: “The tool registry is not loaded.”',
  'checkout-tools': 'The MCP tool list lacks get_checkout.',
  'cart-tools': 'The MCP tool list lacks update_cart.',
  'catalog-tools': 'The MCP tool list lacks lookup_catalog.',
  'booking-tools': 'The MCP tool list lacks get_booking_session.',
  'output-schema': 'search_catalog has no outputSchema.',
});
