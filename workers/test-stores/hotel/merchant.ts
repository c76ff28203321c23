import type { Merchant } from '../kit/merchant.ts';
import { BOOKING, CANCELLATION, PAYMENT_TERMS } from './capabilities.ts';
import { serveSite } from './site.ts';

export const hotel: Merchant = {
  title: 'Hotel',
  service: 'lodging',
  versions: ['2026-09-24'],
  capabilities: [
    { name: BOOKING, spec: 'lodging/booking', schema: 'lodging/booking' },
    { name: PAYMENT_TERMS, spec: 'payment/terms', schema: 'common/payment_terms', extends: [BOOKING] },
    {
      name: CANCELLATION,
      spec: 'lodging/cancellation-policy',
      schema: 'lodging/policy_cancellation',
      extends: [BOOKING],
    },
  ],
  operations: async () => (await import('./operations.ts')).operations,
  page: async (_request, visit) => serveSite(visit),
};
