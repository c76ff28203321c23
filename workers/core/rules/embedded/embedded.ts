import { ancestorLists } from '../../embedded/framing.ts';
import type { AuditRule } from '../audit-rule.ts';
import { visitOf } from '../links/follow.ts';
import { handoffProbe } from '../links/links.ts';

export const embeddedRules: AuditRule[] = [
  {
    id: 'embedded-ancestors',
    title: 'An embedded checkout says which hosts may frame it',
    severity: 'error',
    page: 'checkout',
    fix: "Answer `continue_url`, when it has `ec_version`, with `Content-Security-Policy: frame-ancestors` and the hosts that you trust. The handshake takes a browser, so an audit leaves it to the playground's embedded checkout.",
    needs: [handoffProbe],
    check(audit) {
      const [page, frame] = [visitOf(audit, handoffProbe, 'page'), visitOf(audit, handoffProbe, 'frame')];
      if (typeof frame === 'string') return frame;
      const place = { path: '$.continue_url', exchange_id: frame.exchange?.id };
      if (frame.broken)
        return typeof page === 'string' || page.broken
          ? 'The continue_url does not open.'
          : [{ ...place, message: `The continue_url opens, but as an embedded checkout it ${frame.broken}.` }];
      const lists = ancestorLists(frame.exchange?.response?.headers['content-security-policy'] ?? '');
      if (lists.length === 0) return [{ ...place, message: 'The embedded checkout is sent without frame-ancestors.' }];
      // A store may name its hosts only once it knows who asks, so this breaks no requirement.
      const isClosed = lists.some((sources) => sources.every((source) => /^'(?:none|self)'$/i.test(source)));
      const message = 'The checkout offers to be embedded, but its frame-ancestors lets no other site frame it.';
      return isClosed ? [{ ...place, message, severity: 'warning' }] : [];
    },
  },
];
