// How what an agent sends and reads differs between versions. Code outside this folder asks here, and compares no dates.

/** The two releases of January 2026, from before carts and catalogs. */
export function isJanuary(version: string): boolean {
  return version < '2026-04-08';
}

/** The first release has no `meta`, and pays with one instrument that must show a card's brand and digits. */
export function isFirstRelease(version: string): boolean {
  return version === '2026-01-11';
}

/** Keys are in `signing_keys`, a capability links to its `spec`, and several MUSTs are not yet written. */
export function isBeforeAugust(version: string): boolean {
  return version < '2026-08-25';
}

const FEATURES = {
  /** A checkout request has a currency and a payment object, and an update repeats the id. */
  currencyInRequests: isJanuary,
  /** A card has its brand and digits at the top, is selected by `selected_instrument_id`, and is sent over REST as `payment_data`. */
  flatCard: isFirstRelease,
  /** An MCP call names the profile in `_meta`, beside its arguments, and has no `meta` among them. */
  profileBesideArguments: isFirstRelease,
  /** Completing and canceling take `idempotency_key` as an argument. */
  keyAsArgument: isJanuary,
  /** The examples call an operation as a JSON-RPC method, and some servers follow them. */
  operationsAsMethods: isJanuary,
  /** The OpenAPI requires `Request-Signature` without saying how to sign, and servers made from it insist on it. */
  signatureHeader: isJanuary,
  /** Each result of the embedded protocol has a `ucp` envelope, which also carries the host's failures. */
  embeddedEnvelope: (version: string) => !isJanuary(version),
  /** A fulfillment destination says what `type` it is. */
  typedDestinations: (version: string) => version >= '2026-08-25',
};

export function versionHas(version: string, feature: keyof typeof FEATURES): boolean {
  return FEATURES[feature](version);
}

/** Whether the body of a REST update must repeat the id in its path. */
export function repeatsIdInUpdate(version: string, subject: string | null): boolean {
  return subject === 'cart' ? version < '2026-08-25' : isJanuary(version);
}
