import { embeddedOffer, frameUrl } from '../../embedded/offer.ts';
import { asString, objectsIn } from '../../json.ts';
import { checkoutBasics, lacksSession, line, requestsFor } from '../../scenarios/probe-requests.ts';
import { defineProbe } from '../../scenarios/scenario.ts';
import { clip } from '../../text.ts';
import { CHECKOUT } from '../../ucp/capabilities.ts';
import type { Artifacts } from '../artifacts.ts';
import { type AuditRule, defineRules } from '../audit-rule.ts';
import { NO_PRODUCTS } from '../catalog/products.ts';
import { limitsProbe } from '../checkout/limits.ts';
import type { Result, Violation } from '../rule.ts';
import { follow, type Visit, visitOf } from './follow.ts';

const AS_A_FRAME = { accept: 'text/html', 'sec-fetch-dest': 'iframe', 'sec-fetch-site': 'cross-site' };
const AS_A_PICTURE = { accept: 'image/*', range: 'bytes=0-1023' };
const POLICIES = ['policy-1', 'policy-2', 'policy-3'] as const;

/** It opens a checkout of its own, since a link may rightly die with one that another probe has canceled. */
export const handoffProbe = defineProbe({
  id: 'handoff',
  priority: 91,
  steps: ['open', 'page', 'frame'],
  requests: 4,
  once: true,
  skipIf: lacksSession,
  async run(context) {
    const { kind, tools, plain } = requestsFor(context);
    const { resource, payload } = await context.call('open', tools.create, { [kind]: plain() });
    const last = context.session?.last;
    const handedOver = last?.status === 'requires_escalation' ? last.continueUrl : null;
    await follow(context, 'page', (resource.id && resource.continueUrl) || handedOver);
    const offer = embeddedOffer(payload);
    if (offer) await follow(context, 'frame', frameUrl(offer), AS_A_FRAME);
    else context.skip('No checkout offered to be embedded.', 'frame');
  },
});

const cartLinkProbe = defineProbe({
  id: 'cart-link',
  priority: 55,
  steps: ['open', 'page', 'convert', 'checkout-page'],
  requests: 5,
  once: true,
  skipIf: ({ hasCart, itemId }) => !(hasCart && itemId) && 'No cart was opened.',
  async run(context) {
    const lines = [line(context.itemId, 1)];
    const { resource } = await context.call('open', 'create_cart', { cart: { line_items: lines } });
    await follow(context, 'page', resource.id && resource.continueUrl);
    if (!resource.id || context.session?.kind !== 'checkout') return;
    const checkout = checkoutBasics(context, { cartId: resource.id, lines });
    const converted = (await context.call('convert', 'create_checkout', { checkout })).resource;
    await follow(context, 'checkout-page', converted.id && converted.continueUrl);
  },
});

const orderLinkProbe = defineProbe({
  id: 'order-link',
  priority: 56,
  steps: ['page'],
  skipIf: ({ session }) => !session?.last.order && 'No order was placed. Needs `--sandbox` or `--allow-purchase`.',
  run: (context) => follow(context, 'page', context.session?.last.order?.url),
  once: true,
});

const policyLinksProbe = defineProbe({
  id: 'policy-links',
  priority: 33,
  steps: POLICIES,
  once: true,
  skipIf: lacksSession,
  run(context) {
    const links = objectsIn(context.session?.last.raw.links).filter(({ type }) => type && type !== 'self');
    const urls = [...new Set(links.flatMap(({ url }) => asString(url) ?? []))];
    return Promise.all(POLICIES.map((step, index) => follow(context, step, urls[index])));
  },
});

const productLinksProbe = defineProbe({
  id: 'product-links',
  priority: 32,
  steps: ['page', 'picture', 'line-picture'],
  once: true,
  skipIf: ({ products, session }) => products.length === 0 && !session?.last.lineItems?.[0]?.imageUrl && NO_PRODUCTS,
  run(context) {
    const { products, session } = context;
    const pictures = products.flatMap(({ imageUrl }) => imageUrl ?? []);
    const ofLine = session?.last.lineItems?.[0]?.imageUrl;
    return Promise.all([
      follow(context, 'page', products.find(({ url }) => url)?.url),
      follow(context, 'picture', pictures[0] ?? ofLine, AS_A_PICTURE),
      ofLine && pictures[0] && ofLine !== pictures[0] && follow(context, 'line-picture', ofLine, AS_A_PICTURE),
    ]);
  },
});

interface Link extends Pick<Violation, 'path' | 'partial'> {
  name: string;
  visit: Visit;
  /** The same for every buyer, so that its address may be shown. */
  isPublic?: true;
}

function judgeLinks(links: Link[]): Result {
  const reasons = links.flatMap(({ visit }) => (typeof visit === 'string' ? visit : []));
  if (reasons.length === links.length) return reasons[0] ?? [];
  return links.flatMap(({ name, visit, isPublic, ...rest }) => {
    if (typeof visit === 'string' || !visit.broken) return [];
    const address = isPublic && visit.exchange ? `, ${clip(visit.exchange.request.url, 120)},` : '';
    return { ...rest, message: `${name}${address} ${visit.broken}.`, exchange_id: visit.exchange?.id };
  });
}

function continueLinks(audit: Artifacts): Link[] {
  const handsOver = audit.replies.some(
    ({ scenario, resource }) => scenario === 'journey' && resource.status === 'requires_escalation',
  );
  const link = (visit: Visit, kind: string, isOnlyWay: boolean): Link => ({
    name: `The continue_url of an open ${kind}`,
    visit,
    path: '$.continue_url',
    ...(!isOnlyWay && { partial: true }),
  });
  const hasCheckout = audit.capabilities.has(CHECKOUT);
  const direct = visitOf(audit, handoffProbe, 'page');
  const isBroken = typeof direct !== 'string' && direct.broken;
  return [
    link(direct, hasCheckout ? 'checkout' : 'booking', handsOver),
    link(visitOf(audit, cartLinkProbe, 'page'), 'cart', !hasCheckout),
    ...(isBroken
      ? []
      : [
          link(visitOf(audit, cartLinkProbe, 'checkout-page'), 'checkout made from a cart', false),
          link(visitOf(audit, limitsProbe, 'page'), 'checkout that was updated', false),
        ]),
  ];
}

export const linkRules: AuditRule[] = defineRules({ severity: 'warning', practical: true, page: 'checkout' }, [
  {
    id: 'continue-url-opens',
    title: '`continue_url` opens',
    severity: 'error',
    impact: 'blocks',
    fix: 'Serve a page at `continue_url` for as long as the cart or checkout is open. A buyer whom the agent sends there has no other way to finish.',
    needs: [handoffProbe, cartLinkProbe, limitsProbe],
    check: (audit) => judgeLinks(continueLinks(audit)),
  },
  {
    id: 'order-link-opens',
    title: "An order's `permalink_url` opens",
    page: 'order',
    fix: "Serve the order's page at `permalink_url`, or a sign-in page that leads to it. It is the buyer's receipt.",
    needs: [orderLinkProbe],
    check: (audit) =>
      judgeLinks([
        {
          name: "The order's permalink_url",
          visit: visitOf(audit, orderLinkProbe, 'page'),
          path: '$.order.permalink_url',
        },
      ]),
  },
  {
    id: 'policy-link-opens',
    title: 'The links to terms and policies open',
    fix: 'Point each of `links` at a page that exists. Agents must show them before the buyer pays.',
    needs: [policyLinksProbe],
    check: (audit) =>
      judgeLinks(
        POLICIES.map((step) => ({
          name: 'A policy link',
          visit: visitOf(audit, policyLinksProbe, step),
          path: '$.links',
          isPublic: true,
        })),
      ),
  },
  {
    id: 'product-link-opens',
    title: "A product's page and picture open",
    page: 'catalog',
    fix: "Build each product's `url` and `media[].url` from the store's public address.",
    needs: [productLinksProbe],
    check: (audit) =>
      judgeLinks(
        (
          [
            ['page', "A product's page", '$.products[0].url'],
            ['picture', "A product's picture", '$.products[0].media[0].url'],
            ['line-picture', "A line's picture", '$.line_items[0].item.image_url'],
          ] as const
        ).map(([step, name, path]) => {
          const visit = visitOf(audit, productLinksProbe, step, step === 'page' ? step : 'picture');
          return { name, visit, path, isPublic: true };
        }),
      ),
  },
]);
