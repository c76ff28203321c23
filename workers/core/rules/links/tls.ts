import { type AuditRule, each, report } from '../audit-rule.ts';

export const tlsRule: AuditRule = {
  id: 'tls-version',
  title: 'REST is served with TLS 1.3',
  severity: 'error',
  page: 'checkout-rest',
  fix: 'Turn TLS 1.3 on wherever TLS ends: the server, its proxy or its CDN.',
  check({ replies }) {
    const secure = replies.filter(
      ({ transport, exchange }) => transport === 'rest' && exchange?.request.url.startsWith('https:'),
    );
    return each(
      secure.filter(({ exchange }) => exchange?.tls_version),
      secure.length > 0
        ? 'The TLS version could not be seen. `cartwright audit` sees it, at a store on the network.'
        : 'No REST call went over HTTPS.',
      (reply) => {
        const version = reply.exchange?.tls_version ?? '';
        return version < 'TLSv1.3' && report(reply, `The REST endpoint offers nothing newer than ${version}.`);
      },
    );
  },
};
