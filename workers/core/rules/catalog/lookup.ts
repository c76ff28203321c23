import { asArray } from '../../json.ts';
import { defineProbe, MADE_UP_ID } from '../../scenarios/scenario.ts';
import { formatValue } from '../../text.ts';
import { readProducts } from '../../ucp/products.ts';
import { saysNo } from '../artifacts.ts';
import { type AuditRule, defineRules, isAccepted, onStep, report } from '../audit-rule.ts';
import { lacksProduct, productIds, richest } from './products.ts';

export const lookupProbe = defineProbe({
  id: 'lookup',
  priority: 40,
  steps: ['lookup', 'lookup-unknown', 'unknown-product'],
  skipIf: lacksProduct,
  run(context) {
    const product = richest(context);
    const another = context.products.find(({ id }) => id !== product?.id)?.variants[0];
    const ids = [...new Set([product?.id, product?.variants.at(-1)?.id, another?.id].filter(Boolean))];
    return Promise.all([
      context.call('lookup', 'lookup_catalog', { catalog: { ids } }),
      context.call('lookup-unknown', 'lookup_catalog', { catalog: { ids: [product?.id, MADE_UP_ID] } }),
      context.call('unknown-product', 'get_product', { catalog: { id: MADE_UP_ID } }, { invalid: true }),
    ]);
  },
});

export const lookupRules: AuditRule[] = defineRules({ severity: 'error', since: '2026-04-08', page: 'catalog' }, [
  {
    id: 'lookup-ids',
    title: 'Lookup takes product ids and variant ids',
    fix: 'Resolve both kinds of id that search returns.',
    ...onStep(lookupProbe, 'lookup', (reply) => {
      const found = new Set<unknown>(
        readProducts(reply.body).flatMap(({ id, variants }) => [id, ...variants.map((variant) => variant.id)]),
      );
      const lost = asArray(reply.sent.ids).find((id) => !found.has(id));
      return (
        lost !== undefined &&
        report(reply, `Search gave the id ${formatValue(lost)}, but lookup does not find it.`, 'products')
      );
    }),
  },
  {
    id: 'lookup-once',
    title: 'Lookup returns each product once',
    fix: 'Merge the ids that lead to one product, and list them in the `inputs` of its variants.',
    ...onStep(
      lookupProbe,
      'lookup',
      (reply) =>
        new Set(productIds(reply)).size < productIds(reply).length &&
        report(reply, 'Two ids of one product gave it twice.', 'products'),
      isAccepted,
    ),
  },
  {
    id: 'lookup-unknown',
    title: 'An unknown id shortens a lookup, and does not fail it',
    fix: 'Return the products that were found, and mention the rest in an info message.',
    ...onStep(
      lookupProbe,
      'lookup-unknown',
      (reply) =>
        productIds(reply).length === 0 && report(reply, 'One made-up id lost the real product beside it.', 'products'),
      (_reply, sibling) => readProducts(sibling('lookup')?.body).length > 0,
    ),
  },
  {
    id: 'unknown-product',
    title: 'An unknown product id is an error',
    fix: 'Answer `get_product` with the error `not_found`.',
    ...onStep(
      lookupProbe,
      'unknown-product',
      (reply) => !saysNo(reply) && report(reply, 'A made-up product id got no error.', 'product'),
    ),
  },
]);
