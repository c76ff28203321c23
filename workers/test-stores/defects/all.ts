import type { Fault } from '../faults/fault.ts';
import { basketDefects } from './baskets.ts';
import { catalogDefects } from './catalog.ts';
import { discountDefects } from './discounts.ts';
import { errorDefects } from './errors.ts';
import { fulfillmentDefects } from './fulfillment.ts';
import { identityDefects } from './identity.ts';
import { journeyDefects } from './journey.ts';
import { linkDefects } from './links.ts';
import { lodgingDefects } from './lodging.ts';
import { moneyDefects } from './money.ts';
import { orderDefects } from './orders.ts';
import { paymentDefects } from './payment.ts';
import { profileDefects } from './profile.ts';
import { protocolDefects } from './protocol.ts';
import { stateDefects } from './state.ts';
import { statusDefects } from './status.ts';

export const defects: Fault[] = [
  ...profileDefects,
  ...journeyDefects,
  ...protocolDefects,
  ...moneyDefects,
  ...statusDefects,
  ...stateDefects,
  ...paymentDefects,
  ...discountDefects,
  ...fulfillmentDefects,
  ...basketDefects,
  ...catalogDefects,
  ...orderDefects,
  ...identityDefects,
  ...linkDefects,
  ...errorDefects,
  ...lodgingDefects,
];
