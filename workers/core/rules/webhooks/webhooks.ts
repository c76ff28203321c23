import { parseDictionary } from 'structured-headers';
import type { Webhook } from '../../environment.ts';
import { MASK } from '../../http/secrets.ts';
import { asObject, isObject, tryParse } from '../../json.ts';
import { defineProbe } from '../../scenarios/scenario.ts';
import { formatValue } from '../../text.ts';
import { ORDER } from '../../ucp/capabilities.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { tellIssue } from '../../ucp/models/issues.ts';
import { validateReply } from '../../ucp/models/reply.ts';
import { readProfile } from '../../ucp/profile/read.ts';
import { type Artifacts, ofKind, type Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each, report, whyNotTried } from '../audit-rule.ts';
import { ORDER_PROBES } from '../orders/full-order.ts';
import { lacksOrder } from '../orders/orders.ts';
import { differencesFrom } from '../orders/same-order.ts';
import { holdsCredential } from '../payment/paying.ts';
import type { Result, Violation } from '../rule.ts';
import { checkoutOf, eventIdOf, isAbout, isRetryOf, WAIT, waitMs } from './deliveries.ts';

const webhookProbe = defineProbe({
  id: 'webhooks',
  priority: 90,
  steps: ['created', 'retried'],
  requests: 0,
  skipIf: (known) => (known.has(ORDER) ? lacksOrder(known) : 'The store does not offer orders.'),
  async run({ webhook, session, options, skip }) {
    const first =
      session && (await webhook('created', (each) => isAbout(each, session.last), waitMs('arrival', options)));
    if (!first) return;
    if (first.status === 500) await webhook('retried', (each) => isRetryOf(first, each), waitMs('retry', options));
    else skip('No webhook for this order was answered with an error.', 'retried');
  },
});

interface Wait {
  webhook: Webhook | null;
  /** The reply that completed the checkout. A finding points to it, since a webhook is no exchange of ours. */
  paid: Reply;
  /** The wait was long enough for a slow queue. */
  isOverdue: boolean;
}

function waitsAt(audit: Artifacts, wanted: 'created' | 'retried'): Wait[] {
  return audit.recording.webhooks.flatMap(({ scenario, step, transport, webhook, waited_ms = 0 }) => {
    const payer = scenario === webhookProbe.id ? 'journey' : scenario;
    if (step !== wanted || (!webhook && audit.recording.interrupted)) return [];
    const paid = ofKind(audit, 'checkout').findLast(
      (reply) => reply.scenario === payer && reply.transport === transport && reply.resource.order,
    );
    return paid ? { webhook, paid, isOverdue: waited_ms >= 1000 * WAIT.deep } : [];
  });
}

/** No deadline is specified, so only a long silence is an error. */
function silence({ paid, isOverdue }: Wait, what: string): Violation {
  return isOverdue
    ? report(paid, `${what} within ${WAIT.deep} s.`)
    : { ...report(paid, `${what} while the audit waited, though the store may just be slower.`), severity: 'warning' };
}

function whyNone(audit: Artifacts): string {
  return waitsAt(audit, 'created').length > 0 ? 'No webhook came.' : whyNotTried(audit, webhookProbe, 'created');
}

type Found = Omit<Violation, 'exchange_id' | 'transport'>;

/** Looks at every delivery, retries included. */
function onWebhooks(
  look: (webhook: Webhook, paid: Reply, audit: Artifacts) => Found[],
): Pick<AuditRule, 'needs' | 'check'> {
  return {
    needs: [webhookProbe, ...ORDER_PROBES],
    check(audit): Result {
      const came = [...waitsAt(audit, 'created'), ...waitsAt(audit, 'retried')].flatMap(({ webhook, paid }) =>
        webhook ? { webhook, paid } : [],
      );
      return each(came, whyNone(audit), ({ webhook, paid }) =>
        look(webhook, paid, audit).map((found) => ({ ...report(paid, found.message), ...found })),
      );
    },
  };
}

function memberOf(header: string, key: string): unknown {
  try {
    return parseDictionary(header).get(key)?.[0];
  } catch {
    return undefined;
  }
}

function headerProblems({ headers }: Webhook, version: string): string[] {
  const problems = /^application\/([\w.]+\+)?json/i.test(headers['content-type'] ?? '')
    ? []
    : ['The webhook is not sent as `application/json`.'];
  if (!versionHas(version, 'webhookHeaders')) return problems;
  const lacking = ['Webhook-Id', 'Webhook-Timestamp', 'UCP-Agent'].filter((name) => !headers[name.toLowerCase()]);
  if (lacking.length > 0) problems.push(`The webhook has no ${lacking.join(' or ')} header.`);
  const { 'webhook-timestamp': time, 'ucp-agent': agent, 'content-digest': digest } = headers;
  if (time && !/^\d{1,11}$/.test(time)) problems.push(`Webhook-Timestamp is ${formatValue(time)}, not Unix seconds.`);
  const profile = agent && memberOf(agent, 'profile');
  if (agent && !(typeof profile === 'string' && /^https?:\/\/.+\/\.well-known\/ucp\b/.test(profile)))
    problems.push(`The webhook's UCP-Agent is ${formatValue(agent)}, not \`profile="…/.well-known/ucp"\`.`);
  if (digest && memberOf(digest, 'sha-512') && !memberOf(digest, 'sha-256'))
    problems.push('Content-Digest has no `sha-256`.');
  return problems;
}

/** A platform drops an event whose id it has seen. */
function sharedEventId(webhook: Webhook, { recording }: Artifacts): string[] {
  const [id, checkout] = [eventIdOf(webhook), checkoutOf(webhook)];
  const isShared = recording.webhooks.some(
    ({ webhook: other }) => other && eventIdOf(other) === id && ![null, checkout].includes(checkoutOf(other)),
  );
  return id && checkout && isShared ? ['The webhooks of two orders have the same event id.'] : [];
}

function payloadProblems(webhook: Webhook, { version, resource }: Reply): Found[] {
  const body = tryParse(webhook.body);
  if (!isObject(body)) return [{ message: "The webhook's body is not a JSON object." }];
  const wrapper = !('line_items' in body) && Object.keys(body).find((name) => 'line_items' in asObject(body[name]));
  if (wrapper)
    return [{ message: `The webhook wraps the order in ${formatValue(wrapper)}, where it should be the whole body.` }];
  const issues = validateReply(version, 'order', body).filter(({ schemaFault, segments }) => {
    const value = segments.reduce<unknown>((holder, step) => Object(holder)[step], body);
    return !schemaFault && !(typeof value === 'string' && value.includes(MASK));
  });
  const lacking = ['line_items', 'totals', 'fulfillment'].filter((name) => !(name in body));
  if (lacking.length > 1)
    return [{ message: `The webhook is not the whole order: it has no ${lacking.join(' or ')}.` }];
  const unstamped = !versionHas(version, 'webhookHeaders')
    ? ['event_id', 'created_time'].filter((name) => !(name in body))
    : [];
  return [
    ...issues.slice(0, 1).map((issue) => ({ message: `In the webhook, ${tellIssue(issue)}.`, path: issue.path })),
    ...(holdsCredential(webhook.body)
      ? [{ message: 'The webhook holds the payment credential.', impact: 'privacy' as const }]
      : []),
    ...unstamped.map((name) => ({ message: `The webhook has no \`${name}\`.`, path: `$.${name}` })),
    ...differencesFrom(resource, body).map((found) => ({
      impact: 'money' as const,
      ...found,
      message: `In the webhook: ${found.message}`,
      cause: 'differs',
    })),
  ];
}

export const webhookRules: AuditRule[] = defineRules({ severity: 'error', page: 'order', capability: ORDER }, [
  {
    id: 'webhook-sent',
    title: 'A new order is sent to the webhook',
    fix: "POST the order to `config.webhook_url` of the order capability in the platform's profile. This is a warning after a few seconds, and an error after the long wait of `--deep`.",
    needs: [webhookProbe, ...ORDER_PROBES],
    check: (audit) =>
      each(
        waitsAt(audit, 'created'),
        whyNone(audit),
        (wait) => !wait.webhook && silence(wait, 'No webhook came for the order'),
      ),
  },
  {
    id: 'webhook-payload',
    title: 'A webhook is the whole order that was paid for',
    fix: 'Send the order itself as the body, complete, as `get_order` would give it.',
    ...onWebhooks(payloadProblems),
  },
  {
    id: 'webhook-headers',
    title: 'A webhook names its event, its time and its sender',
    fix: 'Send JSON. From 2026-04-08 add `Webhook-Id`, `Webhook-Timestamp` in Unix seconds, and `UCP-Agent: profile="https://…/.well-known/ucp"`.',
    ...onWebhooks((webhook, _, audit) =>
      [...headerProblems(webhook, audit.version), ...sharedEventId(webhook, audit)].map((message) => ({ message })),
    ),
  },
  {
    id: 'webhook-signature',
    title: "A webhook is signed with one of the store's published keys",
    explains: ['webhook-keys'],
    fix: 'Sign `@method`, `@authority`, `@path`, `ucp-agent`, `content-digest` and `content-type` as RFC 9421 says, with a key in the profile. Before 2026-04-08, send a detached JWT in `Request-Signature`.',
    ...onWebhooks(({ signature }) => {
      const lead =
        signature?.status === 'missing' ? 'The webhook is not signed.' : "The webhook's signature does not verify.";
      return signature?.problem ? [{ message: `${lead} ${signature.problem}` }] : [];
    }),
  },
  {
    id: 'webhook-retry',
    title: 'A failed webhook is sent again',
    fix: `Retry until the platform answers 2xx, with the same \`Webhook-Id\`. This is a warning after ${WAIT.retry} s, and an error after the ${WAIT.deep} s that \`--deep\` waits.`,
    needs: [webhookProbe],
    check(audit) {
      const firsts = waitsAt(audit, 'created');
      const ifNone = firsts.some(({ webhook }) => webhook)
        ? whyNotTried(audit, webhookProbe, 'retried')
        : whyNone(audit);
      return each(waitsAt(audit, 'retried'), ifNone, (wait) => {
        const { webhook, paid } = wait;
        if (!webhook) return silence(wait, 'A webhook that got HTTP 500 was not sent again');
        const first = firsts.find((each) => each.paid === paid)?.webhook;
        const message = 'A retried webhook has a new id, so a platform cannot tell that it is the same event.';
        return (
          !!first &&
          eventIdOf(first) !== eventIdOf(webhook) && { ...report(paid, message), severity: 'warning', cause: 'id' }
        );
      });
    },
  },
  {
    id: 'webhook-keys',
    title: 'A store with orders publishes a key for its webhooks',
    severity: 'warning',
    fix: 'Publish the public key that signs webhooks: in `signing_keys` up to 2026-04-08, and in `keys` since.',
    check({ recording: { profile }, capabilities }) {
      if (!profile || !capabilities.has(ORDER)) return 'The store does not offer orders.';
      const message = 'The profile offers orders but has no key, so no webhook could be verified.';
      return readProfile(profile.document).keys.length > 0
        ? []
        : [{ message, exchange_id: profile.served?.exchangeId }];
    },
  },
]);
