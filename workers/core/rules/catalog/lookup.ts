import { asArray, objectsIn } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { type CallResult, defineProbe, MADE_UP_ID } from '../../scenarios/scenario.ts';
import { formatValue } from '../../text.ts';
import { readId } from '../../ucp/payload.ts';
import { readProducts } from '../../ucp/products.ts';
import { namesCode, ofKind, type Reply, saysNo } from '../artifacts.ts';
import { type AuditRule, defineRules, each, onStep, onSteps, report, whyNotTried } from '../audit-rule.ts';
import { choicesProbe } from './choices.ts';
import { lacksProduct, productIds, richest } from './products.ts';

const LONG_LIST = 100;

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

/** More than most stores take at once, with a real id last, where a list that is cut short loses it. */
const batchProbe = defineProbe({
  id: 'lookup-batch',
  priority: 15,
  steps: ['repeated-id', 'long-list'],
  skipIf: lacksProduct,
  async run(context) {
    const id = richest(context)?.id;
    const lookUp = (step: 'repeated-id' | 'long-list', unknown: number, ...ids: unknown[]): Promise<CallResult> => {
      const madeUp = Array.from({ length: unknown }, (_, index) => `${MADE_UP_ID}-${index}`);
      return context.call(step, 'lookup_catalog', { catalog: { ids: [...madeUp, ...ids] } });
    };
    const short = await lookUp('repeated-id', 1, id, id);
    if (readProducts(short.payload).length > 0) await lookUp('long-list', LONG_LIST - 1, id);
    else context.skip('A short list with a made-up id found nothing.', 'long-list');
  },
});

/** What is wrong with the `inputs` of a lookup's variants, where it has them. */
function miscorrelation(reply: Reply): string | undefined {
  const asked = asArray(reply.sent.ids);
  const products = readProducts(reply.body);
  const variants = products.flatMap((product) => product.variants);
  const inputs = variants.flatMap((variant) => objectsIn(variant.raw.inputs).map((input) => ({ variant, input })));
  if (variants.some(({ raw }) => objectsIn(raw.inputs).length === 0)) return undefined;
  const given = new Set<string>();
  for (const { variant, input } of inputs) {
    const [id, under] = [formatValue(input.id), formatValue(variant.id)];
    if (!asked.includes(input.id)) return `The inputs of ${under} name the id ${id}, which was not asked for.`;
    if (given.size === given.add(toJson([input.id, variant.id])).size)
      return `The inputs of ${under} name ${id} twice.`;
    const isProductId = products.some((product) => product.id === input.id);
    const owner = products.find((product) => product.variants.includes(variant));
    const isOthers =
      [...products, ...variants].some((other) => other.id === input.id) &&
      ![variant.id, owner?.id].includes(readId(input.id));
    if (isOthers) return `The inputs of ${under} name ${id}, which is another product or variant.`;
    const hasSiblings = owner?.options.some(({ labels }) => labels.length > 1);
    if (input.id === owner?.id && input.id !== variant.id && hasSiblings && input.match === 'exact')
      return `The variant ${under} was asked for by its product's id, but its match is exact, not featured.`;
    if (input.id === variant.id && !isProductId && input.match === 'featured')
      return `The variant ${under} was asked for by its own id, but its match is featured, not exact.`;
  }
  const named = new Set(inputs.map(({ input }) => input.id));
  const lost = [...products, ...variants].find(({ id }) => asked.includes(id) && !named.has(id));
  return lost && `Lookup found ${formatValue(lost.id)}, but no variant names it in its inputs.`;
}

export const lookupRules: AuditRule[] = defineRules({ severity: 'error', since: '2026-04-08', page: 'catalog' }, [
  {
    id: 'lookup-ids',
    title: 'Lookup takes product ids and variant ids',
    fix: 'Resolve both kinds of id that search returns.',
    ...onSteps([lookupProbe, choicesProbe], 'lookup', (reply) => {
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
    explains: ['lookup-correlation'],
    needs: [lookupProbe, batchProbe],
    check: (audit) =>
      each(
        ofKind(audit, 'lookup'),
        whyNotTried(audit, lookupProbe, 'lookup'),
        (reply) =>
          new Set(productIds(reply)).size < productIds(reply).length &&
          report(reply, 'Two ids of one product gave it twice.', 'products'),
      ),
  },
  {
    id: 'lookup-correlation',
    title: "A variant's `inputs` are the ids that led to it",
    fix: "Give each distinct id of the request one entry, under the variant that it led to: `exact` for a variant's id, `featured` for a product's.",
    needs: [lookupProbe, batchProbe, choicesProbe],
    check: (audit) =>
      each(
        ofKind(audit, 'lookup').filter((reply) => Array.isArray(reply.sent.ids) && productIds(reply).length > 0),
        'No lookup found a product.',
        (reply) => {
          const message = miscorrelation(reply);
          return message !== undefined && report(reply, message, 'products');
        },
      ),
  },
  {
    id: 'lookup-batch',
    title: 'A long list of ids is looked up whole, or refused as too large',
    fix: 'Past your limit, answer 400 `request_too_large` over REST and the error -32602 over MCP. Never drop ids.',
    ...onStep(batchProbe, 'long-list', (reply) => {
      const { accepted, transport, httpStatus, failure } = reply;
      const lead = `A lookup of ${LONG_LIST} ids`;
      if (accepted) return productIds(reply).length === 0 && report(reply, `${lead} lost the last one.`, 'products');
      const [isRight, due] =
        transport === 'mcp'
          ? [failure?.code === 'invalid_arguments', 'the error -32602']
          : [httpStatus === 400 && namesCode(reply, 'request_too_large'), '400 request_too_large'];
      return !isRight && report(reply, `${lead} was refused, but not with ${due}.`);
    }),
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
