import type { Json } from '../kit/merchant.ts';
import type { Fault } from './fault.ts';
import { hang, toolCalledBy } from './hooks.ts';

const SHORT_LIFETIME_MS = 5000;

/** Gives the variants ids that only the catalog knows. */
function renameVariants(payload: Json): void {
  const products = (payload.products ?? (payload.product ? [payload.product] : [])) as { variants?: Json[] }[];
  for (const variant of products.flatMap((product) => product.variants ?? [])) variant.id = `legacy-${variant.id}`;
}

export const toolFaults: Fault[] = [
  {
    id: 'slow-tools',
    title: 'Tools are listed, but calls never end',
    expect: 'timeout',
    http: async (request, next, { area }) =>
      area === 'rest' || (await toolCalledBy(request)) ? hang(request) : next(),
  },
  {
    id: 'variant-mismatch',
    title: "The cart does not know the catalog's ids",
    expect: 'variant_mismatch',
    reply: renameVariants,
  },
  {
    id: 'missing-checkout-url',
    title: 'A checkout has no URL to continue at',
    expect: 'missing_checkout_url',
    reply(payload, { tool }): void {
      if (tool.endsWith('_checkout')) delete payload.continue_url;
    },
  },
  {
    id: 'vague-tools',
    title: 'Tools have no descriptions or types',
    expect: 'description_missing',
    tools: (tools) =>
      tools.map(({ name, inputSchema }) => {
        const properties = Object.keys(inputSchema.properties).map((key) => [key, {}]);
        return { name, inputSchema: { ...inputSchema, properties: Object.fromEntries(properties) } };
      }),
  },
  {
    id: 'no-cors',
    title: 'No CORS headers',
    expect: 'endpoint_cors_missing',
    async http(_request, next): Promise<Response> {
      const response = await next();
      response.headers.delete('access-control-allow-origin');
      return response;
    },
  },
  {
    id: 'short-expiry',
    title: 'Carts and checkouts expire in five seconds',
    expect: 'expired',
    call: (call, next) => next({ ...call, visit: { ...call.visit, lifetimeMs: SHORT_LIFETIME_MS } }),
  },
];
