import { testRules } from '../../../../test/support/rule-tester.ts';

testRules({
  'tools-listed':
    'The MCP server failed while handling the request. The store said: “The tool registry is not loaded.”',
  'checkout-tools': 'The MCP tool list lacks get_checkout.',
  'cart-tools': 'The MCP tool list lacks update_cart.',
  'catalog-tools': 'The MCP tool list lacks lookup_catalog.',
  'booking-tools': 'The MCP tool list lacks get_booking_session.',
  'tool-arguments': 'The inputSchema of search_catalog does not declare catalog.',
  'tool-quality': 'The tool schemas get grade F. search_catalog: The tool has no description.',
  'output-schema': 'search_catalog has no outputSchema.',
  'output-matches': 'By the outputSchema of create_cart, $.totals must be an object, not an array.',
});
