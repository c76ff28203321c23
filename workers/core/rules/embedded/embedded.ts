import { ancestorLists } from '../../embedded/framing.ts';
import { embeddedEntry, embeddedOffer } from '../../embedded/offer.ts';
import { journeyLine, lacksCheckout, TestBasket } from '../../scenarios/basket.ts';
import { defineProbe } from '../../scenarios/scenario.ts';
import type { AuditRule } from '../audit-rule.ts';
import { answersTo, report, whyNotTried } from '../audit-rule.ts';
import { visitOf, whyNotFetched } from '../links/follow.ts';
import { handoffProbe } from '../links/links.ts';

const NOT_OFFERED = 'No checkout offered to be embedded.';

const handshakeProbe = defineProbe({
  id: 'handshake',
  priority: 31,
  steps: ['open', 'handshake'],
  requests: 5,
  once: true,
  skipIf: (known) =>
    lacksCheckout(known) ||
    (!embeddedEntry(known.session?.last.raw) && NOT_OFFERED) ||
    (!known.options.hasBrowser && 'Needs a browser, which the playground has and the command does not.'),
  async run(context) {
    const offer = embeddedOffer(
      (await new TestBasket(context).write('open', { lines: [journeyLine(context)] })).payload,
    );
    if (!offer) return context.skip(NOT_OFFERED, 'handshake');
    // A built-in store's pages are on an origin of ours.
    const reason = !context.options.testStore && whyNotFetched(new URL(offer.url), context);
    return reason ? context.skip(reason, 'handshake') : context.handshake('handshake', offer);
  },
});

export const embeddedRules: AuditRule[] = [
  {
    id: 'embedded-ancestors',
    title: 'An embedded checkout says which hosts may frame it',
    severity: 'error',
    page: 'checkout',
    fix: 'Answer `continue_url`, when it has `ec_version`, with `Content-Security-Policy: frame-ancestors` and the hosts that you trust.',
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
  {
    id: 'embedded-handshake',
    title: 'An embedded checkout completes the handshake',
    severity: 'error',
    page: 'checkout',
    fix: 'When its URL has `ec_version`, have the page send `ec.ready` to its parent.',
    needs: [handshakeProbe],
    check(audit) {
      const [opened] = answersTo(audit, handshakeProbe, 'open');
      const [shaken] = audit.recording.handshakes ?? [];
      if (!opened || !shaken) return whyNotTried(audit, handshakeProbe, 'handshake');
      const { failure } = shaken;
      return failure ? [{ ...report(opened, failure.message, 'continue_url'), fix: failure.fix }] : [];
    },
  },
];
