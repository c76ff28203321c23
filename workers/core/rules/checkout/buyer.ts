import { asObject, asString } from '../../json.ts';
import { clip, formatValue } from '../../text.ts';
import { readMethods } from '../../ucp/fulfillment.ts';
import { readId } from '../../ucp/payload.ts';
import { discountCodes } from '../../ucp/resource.ts';
import { type Artifacts, mentions, type Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each, report } from '../audit-rule.ts';
import type { Violation } from '../rule.ts';
import { BASKET_PROBES } from './baskets.ts';
import { BUYER_MEMBERS, buyerIn, contentsOf, isSameDetail, linesIn, maySignIn } from './contents.ts';
import { hasNewError, historyOf, isUndisturbed, type Transition, writesIn } from './history.ts';
import { lifecycleProbe } from './lifecycle.ts';
import { explainsLines, itemsEverSent, unaskedIn } from './lines.ts';
import { RETRY_PROBES } from './retries.ts';
import { WALKS } from './walk.ts';

function lostDetail(write: Transition): Violation | undefined {
  const { reply } = write;
  const person = reply.kind === 'booking' ? 'booker' : 'buyer';
  // To call missing what was just sent is the fault itself, not a reason for it.
  const isExplained = reply.resource.messages.some(
    ({ code, path }) => /buyer|booker|email|phone/.test(`${code} ${path}`) && !/missing|required/.test(code ?? ''),
  );
  if (isExplained || hasNewError(write)) return undefined;
  const [sent, got] = [buyerIn(reply.sent), buyerIn(reply.body)];
  const lost = BUYER_MEMBERS.filter((name) => sent[name] && !isSameDetail(name, sent[name], got[name]));
  const changed = lost.find((name) => got[name]);
  if (changed && !maySignIn(reply)) {
    const message = `${reply.tool} was sent ${person}.${changed} ${formatValue(sent[changed])}, and answered ${formatValue(got[changed])}.`;
    return report(reply, message, person, changed);
  }
  // A cart needs its buyer only for estimates.
  const dropped = lost.find((name) => !got[name] && (reply.kind !== 'cart' || name === 'email'));
  if (!dropped) return undefined;
  const what = Object.keys(got).length === 0 ? `the ${person}` : `${person}.${dropped}`;
  const violation = report(reply, `${reply.tool} dropped ${what} that it was sent, with no message.`, person);
  return dropped === 'email' && reply.kind !== 'cart' ? violation : { ...violation, severity: 'warning' };
}

/** What a request or a reply says that belongs to one buyer, each under a name for a message. */
function detailsIn(body: Reply['body']): string[] {
  const email = asString(buyerIn(body).email)?.toLowerCase();
  const streets = readMethods(body)
    .filter(({ type }) => type !== 'pickup')
    .flatMap(({ destinations }) => destinations.flatMap(({ street_address }) => asString(street_address) ?? []));
  return [
    ...(email ? [`the buyer ${email}`] : []),
    ...streets.map((street) => `the address ${street.toLowerCase()}`),
    ...discountCodes(body).map((code) => `the code ${code.toUpperCase()}`),
  ];
}

function sentIn({ sent }: Reply): string[] {
  return [...detailsIn(sent), ...linesIn(sent).map(({ itemId }) => `the item ${itemId}`)];
}

function leaksIn(audit: Artifacts, history: Transition[]): Violation[] {
  const idOf = (reply: Reply): string | null => readId(reply.arguments.id) ?? reply.resource.id;
  const sentTo = new Map<string | null, Set<string>>();
  for (const reply of audit.replies) {
    const inherited = (reply.sent.cart_id ? sentTo.get(readId(reply.sent.cart_id)) : undefined) ?? [];
    sentTo.set(idOf(reply), new Set([...(sentTo.get(idOf(reply)) ?? []), ...sentIn(reply), ...inherited]));
  }
  // A cart and its checkout may share everything.
  const linked = new Set(
    audit.replies.flatMap(({ sent, resource }) => (sent.cart_id ? [sent.cart_id, resource.id] : [])),
  );
  const everSent = new Set([...sentTo.values()].flatMap((details) => [...details]));
  const ours = itemsEverSent(audit);
  return history.flatMap(({ reply }) => {
    const own = reply.operation?.action === 'create' ? new Set(sentIn(reply)) : (sentTo.get(idOf(reply)) ?? new Set());
    if (linked.has(idOf(reply)) || reply.resource.id !== idOf(reply)) return [];
    // A store may offer the addresses of a buyer whom it knows by email.
    const knowsBuyer = [...own].some((detail) => detail.startsWith('the buyer'));
    const details = maySignIn(reply)
      ? []
      : detailsIn(reply.body).filter((each) => !(knowsBuyer && each.startsWith('the address')));
    const items = explainsLines(reply) ? [] : unaskedIn(reply).filter((id) => ours.has(id));
    const leaked = [...details, ...items.map((id) => `the item ${id}`)].find(
      (detail) => everSent.has(detail) && !own.has(detail),
    );
    return leaked
      ? report(reply, `${reply.tool} shows ${clip(leaked, 100)}, which was sent only to another ${reply.kind}.`)
      : [];
  });
}

function sharedIds(creates: Reply[]): Violation[] {
  const first = new Map<string, Reply>();
  return creates.flatMap((reply) => {
    const key = `${reply.transport} ${reply.kind} ${reply.resource.id}`;
    const earlier = first.get(key) ?? reply;
    first.set(key, earlier);
    return contentsOf(earlier.sent) === contentsOf(reply.sent)
      ? []
      : report(reply, `${reply.tool} gave the id of an earlier ${reply.kind} to a new one.`, 'id');
  });
}

export const buyerRules: AuditRule[] = defineRules({ severity: 'error', practical: true, page: 'checkout' }, [
  {
    id: 'buyer-kept',
    title: 'The buyer that was sent is the buyer that comes back',
    fix: 'Store each member of `buyer` and return it, or say in a message what is wrong with it. An agent sends back what it last read, so what a reply leaves out is lost at the next update.',
    needs: [lifecycleProbe, ...BASKET_PROBES, ...WALKS],
    check: (audit) =>
      each(
        writesIn(audit).filter(({ reply }) => !reply.sent.cart_id && Object.keys(buyerIn(reply.sent)).length > 0),
        'No buyer was sent.',
        lostDetail,
      ),
  },
  {
    id: 'context-kept',
    title: 'A context that comes back is the one that was sent',
    severity: 'warning',
    since: '2026-04-08',
    fix: 'Return `context` as it was sent, leave it out, or say in a message that another market applies.',
    needs: BASKET_PROBES,
    check(audit) {
      const countryIn = (body: Reply['body']): string | undefined =>
        asString(asObject(body.context).address_country)?.toUpperCase();
      const echoes = writesIn(audit).filter(
        ({ reply: { sent, body } }) => countryIn(sent) && countryIn(body) && !sent.fulfillment && !sent.cart_id,
      );
      return each(echoes, 'No reply repeated a context.', ({ reply }) => {
        const [sent, got] = [countryIn(reply.sent), countryIn(reply.body)];
        const message = `${reply.tool} was sent the country ${formatValue(sent)}, and answered ${formatValue(got)}.`;
        return (
          sent !== got &&
          !mentions(reply, /context|country|market|currency/) &&
          report(reply, message, 'context', 'address_country')
        );
      });
    },
  },
  {
    id: 'basket-isolated',
    title: "One basket never shows another's contents",
    impact: 'privacy',
    fix: 'Keep each cart and checkout under a new id of its own. One platform calls for many buyers, so nothing may be kept by caller, by connection or in a shared default.',
    needs: [lifecycleProbe, ...RETRY_PROBES, ...BASKET_PROBES],
    check(audit) {
      const history = historyOf(audit).filter(
        (each) => each.reply.accepted && each.reply.variation !== 'reused_key' && isUndisturbed(each),
      );
      const creates = history
        .map(({ reply }) => reply)
        .filter(({ operation, sent, resource }) => operation?.action === 'create' && !sent.cart_id && resource.id);
      return creates.length < 2
        ? 'Fewer than two baskets were opened.'
        : [...sharedIds(creates), ...leaksIn(audit, history)];
    },
  },
]);
