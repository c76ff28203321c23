export const DOCUMENT_TYPES = ['application/xml', 'text/markdown', 'text/html', 'application/sarif+json', 'text/plain'];

/** A report in one of the reporters' formats, which may quote a store and so can run nothing. */
export function documentResponse(text: string, { type, policy }: { type: string; policy: string }): Response {
  return new Response(text, {
    headers: {
      'content-type': `${type}; charset=utf-8`,
      'content-security-policy': `${policy}; frame-ancestors 'none'`,
    },
  });
}
