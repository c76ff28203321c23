import { htmlResponse } from '../kit/http.ts';
import type { Fault } from './fault.ts';
import { hang } from './hooks.ts';

const HOME = /^\/$/;
const SHOP_PAGES = /^\/(?:$|products\/|cart|assets\/tools\.js)/;
const CHECKOUT_PAGE = /^\/checkout\//;

/** Changes the text of the pages and scripts at these paths. */
function rewriting(paths: RegExp, change: (text: string) => string): Pick<Fault, 'http'> {
  return {
    async http(_request, next, visit): Promise<Response> {
      const response = await next();
      return paths.test(visit.path) ? new Response(change(await response.text()), response) : response;
    },
  };
}

/** A browser ignores X-Frame-Options beside frame-ancestors, so the page's own directive goes. */
function framedUnder(name: string, value: string): Pick<Fault, 'http'> {
  return {
    async http(_request, next, { path }): Promise<Response> {
      const response = await next();
      if (!CHECKOUT_PAGE.test(path)) return response;
      const policy = response.headers.get('content-security-policy') ?? '';
      response.headers.set('content-security-policy', policy.replace('; frame-ancestors *', ''));
      response.headers.append(name, value);
      return response;
    },
  };
}

/** This same server, under a name that the address guard counts as private. */
function privateAddress(pagesUrl: string): string {
  return `http://private.localhost:${new URL(pagesUrl).port}/`;
}

function withoutFormTool(text: string): string {
  return text.replace(' toolname="search_products"', '');
}

export const pageFaults: Fault[] = [
  {
    id: 'no-model-context',
    title: 'Its pages know nothing of WebMCP',
    expect: 'no_model_context',
    ...rewriting(SHOP_PAGES, (text) =>
      withoutFormTool(text).replace('if (document.modelContext) registerTools();', ''),
    ),
  },
  {
    id: 'no-page-tools',
    title: 'Its pages register their tools only after a click',
    expect: 'no_tools',
    ...rewriting(SHOP_PAGES, (text) =>
      withoutFormTool(text).replace(' registerTools();', " addEventListener('click', registerTools, { once: true });"),
    ),
  },
  {
    id: 'older-model-context',
    title: 'Its pages register their tools on navigator.modelContext',
    expect: 'navigator_model_context',
    ...rewriting(SHOP_PAGES, (text) =>
      withoutFormTool(text).replaceAll('document.modelContext', 'navigator.modelContext'),
    ),
  },
  {
    id: 'page-timeout',
    title: 'Its home page never finishes loading',
    expect: 'page_timeout',
    async http(request, next, visit): Promise<Response> {
      if (visit.path === '/assets/slow.js') return hang(request);
      const response = await next();
      if (!HOME.test(visit.path)) return response;
      const blocker = `<script src="${visit.pagesUrl}/assets/slow.js"></script></head>`;
      return new Response((await response.text()).replace('</head>', blocker), response);
    },
  },
  {
    id: 'page-error',
    title: 'Its home page answers HTTP 500',
    expect: 'page_load_failed',
    http: async (_request, next, { path }) =>
      HOME.test(path) ? htmlResponse(500, 'Server error', 'The page could not be drawn.') : next(),
  },
  {
    id: 'page-private-redirect',
    title: 'Its home page redirects to a private address',
    expect: 'not_public',
    // A store that listens on this machine is private itself, so its redirect would be allowed.
    inProcessOnly: true,
    async http(_request, next, { path, pagesUrl }): Promise<Response> {
      const location = privateAddress(pagesUrl);
      return HOME.test(path) ? new Response(null, { status: 302, headers: { location } }) : next();
    },
  },
  {
    id: 'page-private-request',
    title: 'Its home page loads a picture from a private address',
    expect: 'page_requests_blocked',
    inProcessOnly: true,
    async http(_request, next, { path, pagesUrl }): Promise<Response> {
      const response = await next();
      if (!HOME.test(path)) return response;
      const picture = `<img src="${privateAddress(pagesUrl)}" alt=""></main>`;
      response.headers.delete('content-security-policy');
      return new Response((await response.text()).replace('</main>', picture), response);
    },
  },
  {
    id: 'frame-denied',
    title: 'Its checkout page sends X-Frame-Options: DENY',
    expect: 'framing_blocked',
    ...framedUnder('x-frame-options', 'DENY'),
  },
  {
    id: 'frame-ancestors',
    title: "Its checkout page's frame-ancestors names only itself",
    expect: 'framing_blocked',
    ...framedUnder('content-security-policy', "frame-ancestors 'self'"),
  },
  {
    id: 'no-handshake',
    title: 'Its embedded checkout never sends ec.ready',
    expect: 'no_handshake',
    ...rewriting(/^\/assets\/checkout\.js$/, (text) =>
      text.replace('if (embedded) delegated = await shakeHands();', ''),
    ),
  },
  {
    id: 'no-payment-token',
    title: 'Its embedded checkout asks for a payment token, but names no handler',
    expect: 'no_payment_token',
    ...rewriting(/^\/actions\//, (text) =>
      JSON.stringify(JSON.parse(text), (key, value: unknown) => (key === 'payment_handlers' ? {} : value)),
    ),
  },
];
