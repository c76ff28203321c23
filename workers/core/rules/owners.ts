import type { Finding } from '../../contract/audits.ts';
import type { CommercePlatform, Exchange, Owner } from '../../contract/common.ts';
import { parseUrl } from '../http/address.ts';
import type { Recording } from '../scenarios/recording.ts';
import { clip } from '../text.ts';
import { readErrorBody } from '../ucp/messages.ts';
import type { Evidence } from '../ucp/profile/file.ts';
import { readProfile } from '../ucp/profile/read.ts';
import { isShopifyEndpoint, isShopifyHost } from '../ucp/shopify.ts';

// Who can fix a fault at a store on a hosted commerce platform. Nothing here changes a severity, a grade or a verdict.

type Area = NonNullable<Owner['area']>;

const PLATFORM: Owner = { party: 'platform', note: 'Only Shopify can fix this. Report it to Shopify Support.' };

const NOTES: Record<Area, string> = {
  products: 'Yours to fix, in your product data: Products, in the Shopify admin.',
  shipping: 'Yours to fix, in your shipping rates or the app that supplies them: Settings > Shipping and delivery.',
  policies: 'Yours to fix: Settings > Policies, in the Shopify admin.',
  payments: 'Yours to fix: Settings > Payments, in the Shopify admin.',
  domain: 'Yours to fix, in your domains (Settings > Domains), or in the proxy or storefront in front of Shopify.',
  profile:
    'Yours to fix: this is not the profile that Shopify writes. Forward /.well-known/ucp to your myshopify.com domain.',
};

/** The rules that judge what a merchant enters. Every other one judges the protocol, which is Shopify's code. */
export const MERCHANT_RULES: Readonly<Partial<Record<Area, string[]>>> = {
  products: ['item-found', 'planted-in-products', 'product-link-opens', 'over-stock'],
  shipping: ['option-titles', 'option-wording', 'option-description'],
  policies: ['policy-link-opens'],
  payments: ['payment-offered'],
  domain: ['profile-no-redirect', 'profile-served-at-root', 'profile-served-https'],
};

/** These judge how the profile is sent, which is up to the server that answered. */
export const SERVING_RULES: readonly string[] = [
  'readable',
  'content-type',
  'clean-json',
  'cache-control',
  'cache-validator',
].map((id) => `profile-${id}`);

/** These fail for many reasons, and Shopify's message codes say which. */
export const PURCHASE_RULES: readonly string[] = ['journey', 'catalog-item', 'variant-accepted', 'option-accepted'];
const AREAS_OF_CODES: [RegExp, Area][] = [
  [/stock|^merchandise_|^item_unavailable$/, 'products'],
  [/^delivery_(?:no_delivery|option)|undeliverable/, 'shipping'],
];

export interface Hosting {
  platform: CommercePlatform;
  writesProfile: boolean;
  servesProfile: boolean;
}

type Served = Pick<NonNullable<Evidence['served']>, 'url' | 'headers'>;

function isAtShopify(address: string | undefined): boolean {
  const url = parseUrl(address ?? '');
  return url !== undefined && isShopifyHost(url);
}

/**
 * Undefined unless Shopify runs the store's UCP. A payment handler of Shopify's proves nothing, since any store may
 * take Shop Pay, and nor does one of its capabilities at an endpoint that is not its own.
 */
export function hostingOf(document: unknown, served?: Served): Hosting | undefined {
  const { services, capabilities } = readProfile(document);
  const own = capabilities.find(({ name }) => name.startsWith('dev.shopify.'));
  const urls = services.flatMap(({ endpoint }) => parseUrl(endpoint ?? '') ?? []);
  const isShopifys = (url: URL): boolean =>
    isShopifyEndpoint(url) || (own !== undefined && url.pathname === '/api/ucp/mcp');
  const endpoint = urls.every(isShopifys) ? urls[0] : undefined;
  // A headless storefront adds the names of its framework and host.
  const poweredBy = served?.headers['powered-by'] ?? '';
  const isNamed = /^shopify\b/i.test(poweredBy);
  if (!endpoint && !(isNamed && urls.length === 0)) return undefined;
  const evidence = [
    endpoint && `its endpoint is ${clip(endpoint.origin + endpoint.pathname, 100)}`,
    own && `it declares ${clip(own.name, 60)}`,
    isNamed && 'its replies say `powered-by: Shopify`',
  ].filter((each) => typeof each === 'string');
  const servesProfile = /^shopify$/i.test(poweredBy) || isAtShopify(served?.url);
  return { platform: { name: 'Shopify', evidence }, writesProfile: servesProfile || own !== undefined, servesProfile };
}

function merchant(area: Area): Owner {
  return { party: 'merchant', area, note: NOTES[area] };
}

/** `rule` is an audit's id, so a health check's has `profile-` before it. */
export function ownerOf(rule: string, { writesProfile, servesProfile }: Hosting): Owner {
  const area = (Object.keys(MERCHANT_RULES) as Area[]).find((each) => MERCHANT_RULES[each]?.includes(rule));
  if (area) return merchant(area);
  if (SERVING_RULES.includes(rule)) return servesProfile ? PLATFORM : merchant('domain');
  const isAboutProfile = rule.startsWith('profile-') || rule === 'spec-files';
  return isAboutProfile && !writesProfile ? merchant('profile') : PLATFORM;
}

function areaNamedIn(payload: unknown): Area | undefined {
  const codes = readErrorBody(payload).map(({ code }) => code ?? '');
  // With no address yet, Shopify also says that nothing can be delivered.
  if (codes.includes('delivery_address_required')) return undefined;
  return AREAS_OF_CODES.find(([pattern]) => codes.some((code) => pattern.test(code)))?.[1];
}

/** A reply that is not Shopify's came from whatever the merchant has put in front of it. */
function isFromProxy({ request, response }: Exchange): boolean {
  return (
    response !== null &&
    response.status >= 400 &&
    !isAtShopify(request.url) &&
    !/^shopify$/i.test(response.headers['powered-by'] ?? '')
  );
}

function ownerOfFinding({ rule, exchange_id }: Finding, hosting: Hosting, { calls, exchanges }: Recording): Owner {
  const owner = ownerOf(rule, hosting);
  if (owner.party === 'merchant' || exchange_id === null) return owner;
  const exchange = exchanges.find(({ id }) => id === exchange_id);
  if (exchange && exchange.transport !== 'oauth' && isFromProxy(exchange)) return merchant('domain');
  const call = PURCHASE_RULES.includes(rule) ? calls.find((each) => each.exchange_id === exchange_id) : undefined;
  const area = call && areaNamedIn(call.payload);
  return area ? merchant(area) : owner;
}

/** The members of a report that say whose each finding is. */
export function withOwners(
  findings: Finding[],
  recording: Recording,
): { findings: Finding[]; commerce_platform?: CommercePlatform } {
  const { profile, exchanges } = recording;
  const last = exchanges.findLast(({ transport, response }) => transport === 'manifest' && response);
  const served =
    profile?.served ?? (last?.response ? { url: last.request.url, headers: last.response.headers } : undefined);
  const hosting = hostingOf(profile?.document, served);
  if (!hosting) return { findings };
  return {
    findings: findings.map((finding) => ({ ...finding, owner: ownerOfFinding(finding, hosting, recording) })),
    commerce_platform: hosting.platform,
  };
}
