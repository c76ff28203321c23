import { basketBugs } from './baskets.ts';
import type { StoreBug } from './bug.ts';
import { catalogBugs } from './catalog.ts';
import { linkBugs } from './links.ts';
import { orderBugs } from './orders.ts';
import { pricingBugs } from './pricing.ts';
import { updateBugs } from './updates.ts';

export const storeBugs: StoreBug[] = [
  ...basketBugs,
  ...pricingBugs,
  ...orderBugs,
  ...catalogBugs,
  ...linkBugs,
  ...updateBugs,
];
