import { testRules } from '../../../../test/support/rule-tester.ts';

testRules({
  'profile-readable': 'The store answered the request for its profile with an HTTP error. … answered 500.',
  'profile-ucp-object':
    'The profile has no `ucp` member, and it has version and services and capabilities at the root.',
  'profile-version-format': '"1.0" is not a date of the form YYYY-MM-DD.',
  'profile-version-published': 'Cartwright knows no release 2026-08-26, so the profile is judged as 2026-08-25.',
  'profile-schema': '$.ucp.capabilities["dev.ucp.shopping.order"][0].config must be an object, not "none".',
  'profile-names': '"wishlist" is not a reverse-domain name.',
  'profile-supported-versions': 'The supported version "draft" is not a date.',
  'profile-usable-endpoint': 'The profile has no MCP or REST endpoint that can be used.',
  'profile-services': '$.ucp.services["dev.ucp.shopping"][3].transport is missing.',
  'profile-endpoint-urls': 'The a2a endpoint "/a2a" is not an absolute URL.',
  'profile-endpoint-https': '"http://example.com/a2a" is plain HTTP.',
  'profile-endpoint-public': '"https://localhost/a2a" is a private address.',
  'profile-endpoint-slash': '"https://example.com/a2a/" ends in a slash.',
  'profile-capability-versions': 'dev.ucp.shopping.order has the version "2.1".',
  'profile-same-release': 'dev.ucp.shopping.order is at 2026-01-23, not 2026-08-25.',
  'profile-capability-known':
    'dev.ucp.shopping.catalog is in no release, but dev.ucp.shopping.catalog.search and dev.ucp.shopping.catalog.lookup are.',
  'profile-capability-links': 'dev.ucp.shopping.order has no schema.',
  'profile-authority':
    'The schema of dev.ucp.shopping.order is "https://cdn.example.com/order.json", not on https://ucp.dev.',
  'profile-extension-parents': 'com.example.gift extends com.example.wishlist, which is absent or is itself an orphan.',
  'profile-payment-handlers': '$.ucp.payment_handlers["com.example.wallet"][0].id is missing.',
  'profile-signing-keys': '$.keys[0].kid is missing.',
  'profile-private-keys': '$.keys[0].d is private key material.',
  'profile-served-https': 'The profile came from http://…',
  'profile-no-redirect': '… answers 301, pointing to …?moved.',
  'profile-content-type': 'The profile\'s Content-Type is "text/plain".',
  'profile-clean-json':
    'Other text is printed around the JSON, so a strict client cannot read it. It reads: "Notice: Undefined index: lang"',
  'profile-cache-control':
    'Cache-Control is "no-store", which lacks public and lacks a max-age of 60 or more and has no-store.',
  'profile-cache-validator': 'The profile has neither ETag nor Last-Modified.',
});
