import { afterAll, expect, test } from 'vitest';
import { findVariant } from '../../../workers/test-stores/flower-shop/products.ts';
import { takeFromStock } from '../../../workers/test-stores/flower-shop/stock.ts';
import { protocolError } from '../../../workers/test-stores/kit/errors.ts';
import { startAuditor } from '../../support/audit.ts';
import { type Loose, type StoreBug, startBuggyShop } from '../../support/store-bugs/bug.ts';

const auditor = await startAuditor();
afterAll(() => auditor.close());

async function auditWith(only_rules: string[], mutation: StoreBug['mutation'] = () => ({})) {
  const shop = await startBuggyShop({ id: '', title: '', spec: '', mutation });
  const { report, recording } = await auditor
    .audit({ domain: shop.origin, sandbox: true, only_rules })
    .finally(shop.close);
  const refused = recording.calls.filter(({ step }) => step === 'pay-other');
  return { report, refused, hits: shop.hits(), open: report.left_behind.filter(({ kind }) => kind !== 'order') };
}

test('a checkout whose payment was refused is canceled, and raises no doubt', async () => {
  const { report, refused, open } = await auditWith(['complete-retry']);
  expect(refused.map(({ failure }) => failure?.status)).toEqual([409, 409]);
  expect([report.note, open]).toEqual([null, []]);
});

test('it raises none either when it cannot be canceled', async () => {
  const { report, refused, open } = await auditWith(['complete-retry'], () => ({
    call: ({ tool }, next) =>
      tool === 'cancel_checkout' ? Promise.reject(protocolError('invalid_request', 'No.')) : next(),
  }));
  expect(open.map(({ id }) => id)).toEqual(expect.arrayContaining(refused.map((call) => call.arguments.id)));
  expect(report.note).toBeNull();
});

test('a payment that crashes may have become an order', async () => {
  const { report } = await auditWith(['journey'], () => ({
    call: ({ tool }, next) =>
      tool === 'complete_checkout' ? Promise.reject(protocolError('internal_error', 'No.')) : next(),
  }));
  expect(report.note).toContain('may have become an order');
});

test('a store may hold the stock after a decline, until the checkout is canceled', async () => {
  const holding = new Set<string>();
  const { report, hits } = await auditWith(['decline-stock', 'last-units'], (hit) => ({
    async call({ tool, args, visit }, next) {
      const reply = await next();
      const isHeld =
        tool === 'complete_checkout' && reply.messages?.some(({ code }: Loose) => code === 'payment_failed');
      const isReleased = tool === 'cancel_checkout' && holding.delete(args.id);
      if (!isHeld && !isReleased) return reply;
      if (isHeld) holding.add(args.id);
      hit();
      for (const { item, quantity } of reply.line_items)
        takeFromStock(findVariant(item.id) as Loose, isHeld ? quantity : -quantity, visit as Loose);
      return reply;
    },
  }));
  expect([hits, report.passed.map(({ rule }) => rule)]).toEqual([2, ['decline-stock', 'last-units']]);
});
