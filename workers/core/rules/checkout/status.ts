import { isLocalhost } from '../../http/guard.ts';
import { MASK } from '../../http/rewrite.ts';
import { asObject, isObject, objectsIn } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { clip } from '../../text.ts';
import { isTerminal } from '../../ucp/resource.ts';
import { type Artifacts, errorsIn, ofKind, type Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each, report, together } from '../audit-rule.ts';
import { badPaymentProbe, quotedTokens } from '../payment/credentials.ts';
import { declineProbe, secondDeclineProbe } from '../payment/orders.ts';
import { holdsCredential } from '../payment/paying.ts';
import { contentsOf } from './contents.ts';
import { FORGERY } from './history.ts';
import { lifecycleProbe } from './lifecycle.ts';
import { limitsProbe } from './limits.ts';
import { misplacedStockErrors, soldOutProbe } from './stock.ts';

/** The specification asks that these be recoverable. */
const STANDARD_ERRORS = ['out_of_stock', 'item_unavailable', 'address_undeliverable', 'payment_failed'];
const NONE_OPEN = 'No checkout or booking was opened.';
const NO_ESCALATION = 'The store never handed over to the buyer.';
const NO_ORDER = 'No order was placed. That needs `--allow-purchase` or `--sandbox`.';

/** A root, then names, indexes, wildcards, slices and filters. What is inside brackets is not parsed further. */
const PATH_STEP = /\.\.?(?:[A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*|\*)|(?:\.\.)?\[\s*(?:[-\d*:?'"][^\]]*)\]/y;

function isJsonPath(path: string): boolean {
  if (!path.startsWith('$')) return false;
  // A filter or a quoted name may hold brackets of its own.
  if (/\[\s*[?'"]/.test(path)) return /^\$[.[]/.test(path);
  for (PATH_STEP.lastIndex = 1; PATH_STEP.lastIndex < path.length; ) if (!PATH_STEP.test(path)) return false;
  return true;
}

function sessions(audit: Artifacts, ...statuses: string[]): Reply[] {
  return ofKind(audit, 'checkout', 'booking').filter(
    ({ resource, scenario }) => statuses.includes(resource.status ?? '') && !scenario.startsWith(FORGERY),
  );
}

function open(audit: Artifacts): Reply[] {
  return sessions(audit, 'incomplete', 'ready_for_complete', 'complete_in_progress');
}

function needsBuyer(reply: Reply): boolean {
  return errorsIn(reply).some(({ severity }) => severity?.startsWith('requires_buyer_'));
}

export const statusRules: AuditRule[] = defineRules({ severity: 'error', page: 'checkout' }, [
  {
    id: 'escalation-url',
    title: 'An escalation says where to continue',
    impact: 'blocks',
    explains: ['journey'],
    fix: 'Send `continue_url` with `requires_escalation`. Without it the buyer has nowhere to go.',
    needs: [limitsProbe],
    check: (audit) =>
      each(
        sessions(audit, 'requires_escalation'),
        NO_ESCALATION,
        (reply) =>
          !reply.body.continue_url && {
            ...report(reply, `${reply.tool} escalated with no continue_url.`, 'continue_url'),
            // A probe's basket, such as a very large one, is not every buyer's.
            ...(reply.scenario !== 'journey' && { partial: true as const }),
          },
      ),
  },
  {
    id: 'escalation-message',
    title: 'An escalation says what the buyer must do',
    fix: 'Add an error message whose severity is `requires_buyer_input` or `requires_buyer_review`.',
    needs: [limitsProbe],
    check: (audit) =>
      each(
        sessions(audit, 'requires_escalation'),
        NO_ESCALATION,
        (reply) =>
          !needsBuyer(reply) && report(reply, `${reply.tool} escalated with no message for the buyer.`, 'messages'),
      ),
  },
  {
    id: 'status-agrees',
    title: 'The status agrees with the messages',
    severity: 'warning',
    practical: true,
    fix: 'With a recoverable error the status is `incomplete`; with one that needs the buyer, `requires_escalation`. What does not block the order is a warning.',
    check: (audit) =>
      each([...open(audit), ...sessions(audit, 'completed')], NONE_OPEN, (reply) => {
        const { status } = reply.resource;
        const isPaid = status === 'completed' || status === 'complete_in_progress';
        if (isPaid && reply.variation === undefined && errorsIn(reply).some(({ code }) => code === 'payment_failed'))
          return report(reply, `The status is ${status} beside the error payment_failed.`, 'status');
        // A declined payment leaves the checkout ready for another try, and a rejected update leaves it as it was.
        const isRejection = reply.operation?.action === 'complete' || reply.variation === 'invalid';
        const [error] = isRejection ? [] : errorsIn(reply);
        if (status === 'ready_for_complete' && Object.values(asObject(reply.body.actions)).flat().length > 0)
          return report(reply, 'The status is ready_for_complete while an action is outstanding.', 'status');
        if (status === 'ready_for_complete' && error) {
          return report(
            reply,
            `The status is ready_for_complete beside the error ${clip(error.code ?? error.content, 80)}.`,
            'status',
          );
        }
        const fatal = errorsIn(reply).find(
          ({ code, severity }) => severity === 'unrecoverable' && STANDARD_ERRORS.includes(`${code}`),
        );
        if (fatal && status === 'incomplete')
          return report(reply, `The checkout is still open, but its error ${fatal.code} is unrecoverable.`, 'messages');
        const isOnlyForBuyer = needsBuyer(reply) && !errorsIn(reply).some(({ severity }) => severity === 'recoverable');
        return (
          status === 'incomplete' &&
          isOnlyForBuyer &&
          report(reply, 'The status is incomplete, but only the buyer can resolve its errors.', 'status')
        );
      }),
  },
  {
    id: 'incomplete-explained',
    title: 'An incomplete checkout says what is missing',
    severity: 'warning',
    practical: true,
    fix: 'Add an error message with a `path` for each thing that is missing. An agent has nothing else to go by. This is a warning when it stops the journey, and otherwise only noted.',
    check: (audit) =>
      each(sessions(audit, 'incomplete'), 'No checkout was incomplete.', (reply) => {
        const isExplained = errorsIn(reply).length > 0 || Object.keys(asObject(reply.body.actions)).length > 0;
        const violation = report(reply, `${reply.tool} answered incomplete with no error message.`, 'messages');
        const isDeadEnd = audit.recording.journey.some(
          ({ step, exchange_id }) => step === 'ready' && exchange_id === reply.exchange_id,
        );
        return !isExplained && (isDeadEnd ? violation : { ...violation, severity: 'info' });
      }),
  },
  {
    id: 'message-path',
    title: "A message's path is JSONPath, and selects its subject",
    since: '2026-08-25',
    fix: 'Write paths as RFC 9535 does, from the root of the reply: `$.line_items[0].quantity`. Count the lines as the reply lists them.',
    needs: [soldOutProbe],
    check(audit) {
      const paths = audit.replies
        .filter(({ kind }) => kind !== undefined)
        .flatMap((reply) =>
          objectsIn(reply.body.messages).flatMap(({ path }, index) =>
            typeof path === 'string' ? [{ reply, path, index }] : [],
          ),
        );
      const malformed = each(
        paths,
        'No message had a path.',
        ({ reply, path, index }) =>
          !isJsonPath(path) && report(reply, `${toJson(clip(path, 80))} is not a JSONPath.`, 'messages', index, 'path'),
      );
      return together(malformed, misplacedStockErrors(audit));
    },
  },
  {
    id: 'continue-url-https',
    explainsInPlace: ['continue-url-open'],
    title: '`continue_url` uses HTTPS',
    impact: 'privacy',
    fix: 'Send an absolute https:// URL. Behind a proxy, build it from X-Forwarded-Proto.',
    check(audit) {
      if (audit.local) return 'The store is local.';
      const linked = ofKind(audit, 'cart', 'checkout', 'booking').filter(({ resource }) =>
        URL.canParse(resource.continueUrl ?? ''),
      );
      // A built-in store is not local by its address, but under `npm start` its pages are on this machine.
      const isOnThisMachine = ({ resource }: Reply): boolean =>
        isLocalhost(new URL(resource.continueUrl ?? '').hostname);
      if (audit.recording.domain.endsWith('.local') && linked.length > 0 && linked.every(isOnThisMachine))
        return 'The store is local.';
      return each(linked, 'No reply had a continue_url.', (reply) => {
        const { protocol } = new URL(reply.resource.continueUrl ?? '');
        return (
          protocol !== 'https:' &&
          report(reply, `The continue_url uses ${clip(protocol.slice(0, -1), 20)}, not https.`, 'continue_url')
        );
      });
    },
  },
  {
    id: 'continue-url-open',
    title: 'An open checkout has a `continue_url`',
    severity: 'warning',
    fix: 'Send a `continue_url` that leads to this very checkout until it ends, so that the buyer can always take over.',
    check(audit) {
      const firsts = new Map(
        open(audit)
          .toReversed()
          .map((reply) => [reply.resource.continueUrl, reply]),
      );
      return each(open(audit), NONE_OPEN, (reply) => {
        const { id, status, continueUrl } = reply.resource;
        if (!reply.body.continue_url)
          return report(reply, `${reply.tool} answered ${status} without a continue_url.`, 'continue_url');
        const first = firsts.get(continueUrl) ?? reply;
        const isShared = first.resource.id !== id && contentsOf(first.body) !== contentsOf(reply.body);
        const message = `Two ${reply.kind}s with different contents have the same continue_url.`;
        return isShared && !continueUrl?.includes(MASK) && report(reply, message, 'continue_url');
      });
    },
  },
  {
    id: 'continue-url-ended',
    title: 'An ended checkout has no `continue_url`',
    severity: 'warning',
    fix: 'Leave `continue_url` out once the status is `completed` or `canceled`.',
    needs: [lifecycleProbe],
    check: (audit) =>
      each(
        sessions(audit, 'completed', 'canceled'),
        'No checkout ended.',
        (reply) =>
          Boolean(reply.body.continue_url) &&
          report(reply, `A ${reply.resource.status} checkout still has a continue_url.`, 'continue_url'),
      ),
  },
  {
    id: 'expiry',
    title: 'What is open has not already expired',
    impact: 'blocks',
    practical: true,
    fix: 'Set `expires_at` in the future, with the right offset from UTC. Agents abandon what has expired.',
    check(audit) {
      const expiring = ofKind(audit, 'cart', 'checkout', 'booking').filter(
        ({ resource, operation }) =>
          Date.parse(resource.expiresAt ?? '') && !isTerminal(resource.status) && operation?.action !== 'cancel',
      );
      return each(expiring, 'Nothing open stated an expiry.', (reply) => {
        // The store's own clock, so that ours being wrong is not held against it.
        const now =
          Date.parse(reply.exchange?.response?.headers.date ?? '') || Date.parse(reply.exchange?.started_at ?? '');
        return (
          Date.parse(reply.resource.expiresAt ?? '') < now &&
          report(reply, `${reply.tool} gave an expiry that had already passed.`, 'expires_at')
        );
      });
    },
  },
  {
    id: 'completed-order',
    title: 'A completed checkout names its order',
    fix: 'Send `order` with an `id` of its own and its `permalink_url`; for a booking, `confirmation`.',
    check(audit) {
      const completed = sessions(audit, 'completed');
      return each(completed, NO_ORDER, (reply) => {
        const member = reply.kind === 'booking' ? 'confirmation' : 'order';
        if (!isObject(reply.body[member]))
          return report(reply, `The status is completed, but there is no ${member}.`, member);
        const { id, order } = reply.resource;
        const first = completed.find(
          (other) => other.transport === reply.transport && other.resource.order?.id === order?.id,
        );
        const isShared = order && first?.resource.id && id && first.resource.id !== id;
        return Boolean(isShared) && report(reply, `Two ${reply.kind}s were given the same ${member} id.`, member, 'id');
      });
    },
  },
  {
    id: 'early-order',
    explainsInPlace: ['payment-declined', 'payment-required', 'one-instrument', 'complete-unready'],
    title: 'An open checkout names no order',
    since: '2026-08-25',
    fix: 'Send `order` only with the status `completed`, not while completion is in progress or before.',
    check: (audit) =>
      each(
        open(audit),
        NONE_OPEN,
        (reply) =>
          isObject(reply.body.order) &&
          report(reply, `The status is ${reply.resource.status}, but there is an order.`, 'order'),
      ),
  },
  {
    id: 'credential-echo',
    title: 'Payment credentials are never sent back',
    impact: 'privacy',
    page: 'overview',
    fix: 'Drop `credential` from the instruments in every reply, and keep it out of messages.',
    needs: [declineProbe, secondDeclineProbe, badPaymentProbe],
    check(audit) {
      const returned = each(
        ofKind(audit, 'checkout', 'booking').filter(
          ({ operation, body }) =>
            operation?.action === 'complete' || objectsIn(asObject(body.payment).instruments).length > 0,
        ),
        NO_ORDER,
        (reply) =>
          objectsIn(asObject(reply.body.payment).instruments).flatMap(({ credential }, index) => {
            const secret = ['token', 'number', 'cvc', 'cryptogram'].find((member) => asObject(credential)[member]);
            return secret
              ? [
                  report(
                    reply,
                    `${reply.tool} returned the credential's ${secret}.`,
                    'payment',
                    'instruments',
                    index,
                    'credential',
                  ),
                ]
              : [];
          }),
      );
      const inOrders = ofKind(audit, 'order')
        .filter(({ body }) => holdsCredential(toJson(body)))
        .map((reply) => report(reply, 'The order holds the payment credential.'));
      return together(returned, [...quotedTokens(audit), ...inOrders]);
    },
  },
]);
