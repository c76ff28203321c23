import { pageNotFound } from '../kit/http.ts';
import type { Merchant } from '../kit/merchant.ts';

export const hotel: Merchant = {
  title: 'Hotel',
  service: 'lodging',
  versions: ['2026-09-24'],
  capabilities: [],
  operations: async () => [],
  page: async () => pageNotFound(),
};
