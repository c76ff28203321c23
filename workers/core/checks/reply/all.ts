import { cartRules } from './cart.ts';
import { catalogRules } from './catalog.ts';
import { errorRules } from './errors.ts';
import { fulfillmentRules } from './fulfillment.ts';
import { journeyRules } from './journey.ts';
import { lodgingRules } from './lodging.ts';
import { orderRules } from './order.ts';
import { parityRules } from './parity.ts';
import { plantedRules } from './planted.ts';
import { protocolRules } from './protocol.ts';
import type { Rule } from './rule.ts';
import { schemaRules } from './schema.ts';
import { stateRules } from './state.ts';
import { statusRules } from './status.ts';
import { toolListRules } from './tool-list.ts';
import { totalsRules } from './totals.ts';
import { variantRules } from './variants.ts';

export const REPLY_RULE_GROUPS: Readonly<Record<string, Rule[]>> = {
  'The journey': journeyRules,
  'The tool list': toolListRules,
  'The shape of replies': schemaRules,
  'The protocol': protocolRules,
  Money: totalsRules,
  'Status and messages': statusRules,
  'Updates, retries and endings': stateRules,
  'Errors and negotiation': errorRules,
  Catalogue: catalogRules,
  Variants: variantRules,
  Carts: cartRules,
  Shipping: fulfillmentRules,
  Orders: orderRules,
  'Lodging and payment terms': lodgingRules,
  'MCP against REST': parityRules,
  'Planted instructions': plantedRules,
};
