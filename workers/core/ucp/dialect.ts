// How what an agent sends and reads differs between versions. Code outside this folder asks here, and compares no dates.

/** The two releases of January 2026, from before carts and catalogs. */
function isJanuary(version: string): boolean {
  return version < '2026-04-08';
}

/** The first release has no `meta`, and pays with one instrument that must show a card's brand and digits. */
function isFirstRelease(version: string): boolean {
  return version === '2026-01-11';
}

function isBeforeAugust(version: string): boolean {
  return version < '2026-08-25';
}

const fromApril = (version: string): boolean => !isJanuary(version);
const fromAugust = (version: string): boolean => !isBeforeAugust(version);

const FEATURES = {
  // Requests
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
  embeddedEnvelope: fromApril,
  /** A fulfillment destination says what `type` it is. */
  typedDestinations: fromAugust,
  /** The examples put a checkout's members among a tool's arguments. */
  flatArguments: isJanuary,
  /** Creating and updating over MCP can carry an idempotency key. */
  keyOnEveryMcpWrite: fromApril,
  /** A request's `context` can name a country, a currency and eligibility claims. */
  marketContext: fromApril,
  /** `context.location` names one of the store's own locations. */
  contextLocation: fromAugust,
  /** A line may assert its `quantity_unit`. */
  quantityUnits: fromAugust,
  /** An order can be read. */
  orderReads: fromApril,

  // Profiles
  /** Capabilities are a list, and payment handlers are in `payment.handlers`. */
  listedCapabilities: isFirstRelease,
  /** Keys are in `signing_keys`, not `keys`. */
  signingKeysMember: isBeforeAugust,
  /** A verifier must pass over a key of a type that it does not know. */
  openKeyTypes: fromAugust,
  /** A capability must link to its `spec`, beside its `schema`. */
  specLinks: isBeforeAugust,
  /** The profile's schema demands a capability's links, as the prose does. */
  linksInSchema: (version: string) => isFirstRelease(version) || fromAugust(version),
  /** Services and payment handlers are held to their name's domain, as capabilities are. */
  authorityForAllEntries: fromAugust,

  // Replies
  /** The MCP binding leaves it open whether the checkout is wrapped. */
  wrappedResults: isJanuary,
  /** A business failure is a result, and an HTTP error has `code` and `content`. */
  businessOutcomes: fromApril,
  /** The examples report a stock fault as -32603. */
  internalErrorAsRefusal: isJanuary,
  /** Each way for negotiation to fail has a code and a status. */
  negotiationErrors: fromApril,
  /** A checkout must drop an optional member that an update leaves out. */
  strictReplacement: fromAugust,
  /** A line's total must be its price times its quantity. */
  lineTotalFormula: fromAugust,
  /** A total may have a type of the store's own. */
  customTotalTypes: fromApril,
  /** A line's discount is among its totals. Before, the prose puts it in a member that the schema lacks. */
  lineDiscountTotals: fromApril,
  /** The examples name a line by its item in `line_item_ids`. */
  linesNamedByItem: isJanuary,
  /** An update that selects an unknown destination must be rejected whole. */
  destinationRejection: fromAugust,
  /** A second instrument must be refused, unless split payments were negotiated. */
  singleInstrument: fromAugust,
  /** An order's line can be `removed`. */
  removedLines: fromApril,

  // Credentials and webhooks
  /** Requests and webhooks are signed as RFC 9421 says. Before, a webhook has a detached JWT. */
  messageSignatures: fromApril,
  /** A webhook names its event and time in headers. Before, they are in its body. */
  webhookHeaders: fromApril,
  /** One scope, the same at every store, covers all of checkout. */
  fixedCheckoutScope: isJanuary,
  /** An authorization server must enforce PKCE, and answer `invalid_client` to a client that fails to authenticate. */
  strictOAuth: fromApril,
};

export function versionHas(version: string, feature: keyof typeof FEATURES): boolean {
  return FEATURES[feature](version);
}

/** Whether the body of a REST update must repeat the id in its path. */
export function repeatsIdInUpdate(version: string, subject: string | null): boolean {
  return subject === 'cart' ? isBeforeAugust(version) : isJanuary(version);
}
