import type { Fault } from '../faults/fault.ts';
import { pageNotFound } from '../kit/http.ts';
import { at, defect } from './defect.ts';

function lacking(paths: RegExp): Pick<Fault, 'http'> {
  return {
    http: async (_request, next, { area, path }) => (area === 'page' && paths.test(path) ? pageNotFound() : next()),
  };
}

export const linkDefects: Fault[] = [
  defect('continue-url-opens', "A checkout's page is not there", lacking(/^\/checkout\//)),
  defect('order-link-opens', "An order's page is not there", lacking(/^\/orders\//)),
  defect('policy-link-opens', 'The terms are not there', lacking(/^\/policies\/terms/)),
  defect('product-link-opens', 'The pictures are not there', lacking(/^\/images\//)),
  defect('spec-files', 'The profile names a schema under its name in an older release', {
    profile({ ucp }): void {
      at(ucp.services, 'dev.ucp.shopping', 1).schema = `https://ucp.dev/${ucp.version}/services/shopping/openapi.json`;
    },
  }),
  defect('own-files', 'The page about the payment handler is not there', {
    profile({ ucp }, { origin }): void {
      at(ucp.payment_handlers, 'com.example.test_card', 0).spec = `${origin}/docs/test-card`;
    },
  }),
  defect('embedded-ancestors', 'The embedded checkout does not say who may frame it', {
    async http(_request, next, { area }): Promise<Response> {
      const response = await next();
      if (area === 'page') response.headers.delete('content-security-policy');
      return response;
    },
  }),
];
