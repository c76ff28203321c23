import type { Probe } from '../scenarios/scenario.ts';
import type { AuditRule } from './audit-rule.ts';
import { cartRules } from './cart/cart.ts';
import { agreementRules } from './catalog/agreement.ts';
import { filterRules } from './catalog/filters.ts';
import { lookupRules } from './catalog/lookup.ts';
import { pagingRules } from './catalog/paging.ts';
import { priceRules } from './catalog/prices.ts';
import { scanRules } from './catalog/scan.ts';
import { searchRules } from './catalog/search.ts';
import { variantRules } from './catalog/variants.ts';
import { buyerRules } from './checkout/buyer.ts';
import { determinismRule } from './checkout/determinism.ts';
import { forgeryRules } from './checkout/forgery.ts';
import { lifecycleRules } from './checkout/lifecycle.ts';
import { limitRules } from './checkout/limits.ts';
import { lineRules } from './checkout/lines.ts';
import { pendingRules } from './checkout/pending.ts';
import { linePriceRules } from './checkout/prices.ts';
import { readRules } from './checkout/reads.ts';
import { recoveryRules } from './checkout/recovery.ts';
import { retryRules } from './checkout/retries.ts';
import { statusRules } from './checkout/status.ts';
import { stockRules } from './checkout/stock.ts';
import { taxRule } from './checkout/tax.ts';
import { lineTitleRule } from './checkout/titles.ts';
import { totalsRules } from './checkout/totals.ts';
import { discountAmountRules } from './discounts/amounts.ts';
import { discountCodeRules } from './discounts/codes.ts';
import { embeddedRules } from './embedded/embedded.ts';
import { errorBodyRules } from './errors/bodies.ts';
import { errorRules } from './errors/errors.ts';
import { malformedRules } from './errors/malformed.ts';
import { explorationRules } from './exploration/exploration.ts';
import { destinationRules } from './fulfillment/destinations.ts';
import { deliveryRules } from './fulfillment/lines.ts';
import { optionRules } from './fulfillment/options.ts';
import { pickupRules } from './fulfillment/pickup.ts';
import { quoteRules } from './fulfillment/quotes.ts';
import { challengeRules } from './identity/challenges.ts';
import { serverRules } from './identity/server.ts';
import { accommodationRules } from './journey/accommodations.ts';
import { journeyRules } from './journey/journey.ts';
import { linkRules } from './links/links.ts';
import { ownFilesRule } from './links/own-files.ts';
import { specFilesRule } from './links/spec-files.ts';
import { tlsRule } from './links/tls.ts';
import { lodgingRules } from './lodging/lodging.ts';
import { negotiationRules } from './negotiation/negotiation.ts';
import { orderRules } from './orders/orders.ts';
import { credentialRules } from './payment/credentials.ts';
import { declineKeepsRule } from './payment/decline.ts';
import { declineStockRule, lastUnitsRule } from './payment/last-units.ts';
import { mandateRule } from './payment/mandates.ts';
import { orderingRules } from './payment/orders.ts';
import { readinessRules } from './payment/readiness.ts';
import { parityRules } from './replies/parity.ts';
import { promptInjectionRules } from './replies/prompt-injection.ts';
import { protocolRules } from './replies/protocol.ts';
import { schemaRules } from './replies/schema.ts';
import type { RuleInfo } from './rule.ts';
import { signatureRules } from './signatures/signatures.ts';
import { outputRule } from './tools/output.ts';
import { toolSchemaRules } from './tools/schemas.ts';
import { toolListRules } from './tools/tool-list.ts';
import { webhookRules } from './webhooks/webhooks.ts';

export const REPLY_RULES: Readonly<Record<string, AuditRule[]>> = {
  'The journey': journeyRules,
  'What the audit works around': accommodationRules,
  'The tool list': [...toolListRules, ...toolSchemaRules, outputRule],
  'The shape of replies': schemaRules,
  'The protocol': protocolRules,
  Totals: totalsRules,
  'Status and messages': [...statusRules, ...recoveryRules],
  'Line items': [...lineRules, lineTitleRule],
  Prices: [...linePriceRules, taxRule, determinismRule, ...forgeryRules],
  'Stock and quantities': [...stockRules, ...limitRules],
  'The buyer': buyerRules,
  'Updates, retries and cancellation': [...lifecycleRules, ...readRules, ...retryRules, ...pendingRules],
  Payment: [
    ...credentialRules,
    ...readinessRules,
    ...orderingRules,
    declineKeepsRule,
    declineStockRule,
    lastUnitsRule,
    mandateRule,
  ],
  Discounts: [...discountCodeRules, ...discountAmountRules],
  Exploration: explorationRules,
  Errors: errorRules,
  Negotiation: negotiationRules,
  'Malformed requests': [...malformedRules, ...errorBodyRules],
  Search: [...searchRules, ...filterRules],
  Paging: pagingRules,
  Lookup: lookupRules,
  Variants: [...variantRules, ...agreementRules],
  'Prices in the catalog': priceRules,
  'The whole catalog': scanRules,
  Links: [...linkRules, specFilesRule, ownFilesRule, tlsRule],
  'Embedded checkout': embeddedRules,
  Carts: cartRules,
  Fulfillment: [...optionRules, ...destinationRules, ...quoteRules, ...pickupRules, ...deliveryRules],
  Orders: orderRules,
  Webhooks: webhookRules,
  'Identity linking': [...serverRules, ...challengeRules],
  Signatures: signatureRules,
  'Lodging and payment terms': lodgingRules,
  'MCP against REST': parityRules,
  'Prompt injection': promptInjectionRules,
};

/** The probes that these rules need, in the order in which they get the audit's requests. */
export function probesFor(rules: readonly RuleInfo[]): Probe[] {
  const needed = new Set(rules.flatMap(({ needs = [] }) => needs));
  return [...needed].sort((one, other) => other.priority - one.priority);
}
