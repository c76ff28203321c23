import { asArray, asObject } from '../../json.ts';
import { journeyLine, lacksCheckout, otherLine, TestBasket } from '../../scenarios/basket.ts';
import { defineProbe, type Fixtures, MADE_UP_ID, type Probe } from '../../scenarios/scenario.ts';
import { clip } from '../../text.ts';
import { CART, DISCOUNT } from '../../ucp/capabilities.ts';
import type { Message } from '../../ucp/messages.ts';
import { createCall, type Line } from '../../ucp/requests.ts';
import { discountCodes, type Resource } from '../../ucp/resource.ts';
import type { Artifacts, Reply } from '../artifacts.ts';
import { mentions } from '../artifacts.ts';
import {
  type AuditRule,
  answersTo,
  defineRules,
  each,
  isAccepted,
  onStep,
  report,
  siblingOf,
  whyNotTried,
} from '../audit-rule.ts';
import { contentsOf } from '../checkout/contents.ts';
import { historyOf, isUndisturbed } from '../checkout/history.ts';
import { lifecycleProbe } from '../checkout/lifecycle.ts';
import { CART_WALKS, WALKS } from '../checkout/walk.ts';
import { replyBefore } from '../earlier-replies.ts';
import type { Violation } from '../rule.ts';
import { appliedIn, codesToTry, discountable, spelling, worthOf } from './applied.ts';

export const NO_DISCOUNT = 'No discount was applied. Give a valid `--discount-code`.';

const WITH_CODE = [
  'resend',
  'twice',
  'shrink',
  'made-up',
  'reapply',
  'after-refused',
  'before-refused',
  'clear',
  'respell',
  'control',
] as const;

function lacksCode(known: Fixtures): string | false {
  if (!known.has(DISCOUNT)) return 'The store has no discount capability.';
  return codesToTry(known).length === 0 ? 'Needs `--discount-code`.' : lacksCheckout(known);
}

function inOtherCase(code: string): string {
  return code === code.toLowerCase() ? code.toUpperCase() : code.toLowerCase();
}

function largeBasket(known: Fixtures, held?: Resource): Line[] {
  return [journeyLine(known, 2, held), ...otherLine(known, held)];
}

/** Applies the valid codes, and then puts one of them through all that a buyer may do with it. */
export const codeProbe = defineProbe({
  id: 'discount',
  priority: 89,
  steps: ['open', 'apply', ...WITH_CODE],
  requests: 14,
  once: true,
  skipIf: lacksCode,
  async run(context) {
    const checkout = new TestBasket(context);
    const codes = codesToTry(context);
    if (!(await checkout.prepare('open', { lines: largeBasket(context), codes }))) return;
    const [code = ''] = [...codes.filter((each) => worthOf(each, checkout.held?.raw) !== undefined), ...codes];
    const applied = await checkout.write('apply', { codes: [code] });
    if (worthOf(code, applied.resource.raw) === undefined)
      return context.skip(`The store did not apply ${clip(code, 60)}. Give a valid \`--discount-code\`.`, ...WITH_CODE);
    await checkout.write('resend', { codes: [code] });
    await checkout.write('twice', { codes: [code, code, inOtherCase(code)] });
    await checkout.write('shrink', { codes: [code], lines: [journeyLine(context, 1, checkout.held)] });
    await checkout.write('made-up', { codes: [MADE_UP_ID] });
    await checkout.write('reapply', { codes: [code] });
    await checkout.write('after-refused', { codes: [MADE_UP_ID.toUpperCase(), code] });
    await checkout.write('before-refused', { codes: [code, MADE_UP_ID.toUpperCase()] });
    await checkout.write('clear', { codes: [] });
    const respelled = await checkout.write('respell', {
      codes: [inOtherCase(code)],
      lines: largeBasket(context, checkout.held),
    });
    // A code may have been used up meanwhile, by one of our own orders.
    if (worthOf(code, respelled.resource.raw) === undefined) await checkout.write('control', { codes: [code] });
  },
});

/** Shrinks a checkout that has all the codes, and opens a new one with the same contents to compare it with. */
const shrinkProbe = defineProbe({
  id: 'discount-shrink',
  priority: 88,
  steps: ['open', 'shrink', 'fresh', 'grow'],
  once: true,
  skipIf: lacksCode,
  async run(context) {
    const [shrunk, fresh] = [new TestBasket(context), new TestBasket(context)];
    const codes = codesToTry(context);
    if (!(await shrunk.open('open', { lines: largeBasket(context), codes }))) return;
    if (appliedIn(shrunk.held?.raw).length === 0) return context.skip(NO_DISCOUNT, 'shrink');
    await shrunk.write('shrink', { codes, lines: [journeyLine(context, 1, shrunk.held)] });
    if (!(await fresh.open('fresh', { codes }))) return;
    // The new one may be refused a code for having been used, and not for its size.
    if (codes.some((code) => worthOf(code, shrunk.held?.raw) && !worthOf(code, fresh.held?.raw)))
      await fresh.write('grow', { codes, lines: largeBasket(context, fresh.held) });
  },
});

const cartCodeProbe = defineProbe({
  id: 'cart-discount',
  priority: 86,
  steps: ['cart', 'convert'],
  requests: 4,
  once: true,
  skipIf: (known) => lacksCode(known) || (!(known.has(CART) && known.hasCart) && 'The store has no cart.'),
  async run(context) {
    const lines = largeBasket(context);
    const call = createCall('cart', context.store.version, { lines, codes: codesToTry(context) });
    const { resource } = await context.call('cart', call.tool, call.arguments);
    if (!appliedIn(resource.raw).some(({ code }) => code))
      return context.skip('No code was applied to a cart.', 'convert');
    await new TestBasket(context).open('convert', { lines, cartId: resource.id, buyer: null, address: null });
  },
});

function aboutCodes({ resource }: Reply): Message[] {
  return resource.messages.filter(({ code, path, content }) =>
    /discount|coupon|promo|voucher/i.test(`${code} ${path} ${content}`),
  );
}

function isMadeUp(code: string | undefined): boolean {
  return /^cartwright-no-such/i.test(code ?? '');
}

function withMadeUpCode(audit: Artifacts): Reply[] {
  return discountable(audit).filter(({ kind, sent }) => kind === 'checkout' && discountCodes(sent).some(isMadeUp));
}

function codeIn(reply: Reply | undefined): string {
  return discountCodes(reply?.sent)[0] ?? '';
}

/** What the probe's code took off in this reply. */
function worthIn(reply: Reply | undefined): number | undefined {
  return worthOf(codeIn(reply), reply?.body);
}

/** Among several codes: one that is neither applied nor spoken of, where every message is plainly about another. */
function passedOver(reply: Reply, isValid: (code: string) => boolean): Violation | undefined {
  const codes = discountCodes(reply.sent);
  const subjects = aboutCodes(reply).map(({ path, content }) => {
    const named = codes.filter((code) => content.toUpperCase().includes(spelling(code)));
    const index = /codes\[(\d+)\]/.exec(path ?? '')?.[1];
    return named.length > 0 || !index ? named.map(spelling) : [spelling(codes[Number(index)] ?? '')];
  });
  const isApplied = (code: string): boolean => worthOf(code, reply.body) !== undefined;
  const isSpokenOf = (code: string): boolean =>
    subjects.some((about) => about.length === 0 || about.includes(spelling(code)));
  const code = codes.find((each) => !isApplied(each) && !isSpokenOf(each));
  if (code === undefined || mentions(reply, /combination/)) return undefined;
  if (isMadeUp(code) && subjects.length > 0)
    return report(reply, 'The message about a made-up discount code points at another code.', 'messages');
  const violation = report(
    reply,
    `Beside another code, ${clip(code, 60)} was not applied, and drew no message.`,
    'discounts',
    'applied',
  );
  return isValid(code) && codes.some(isMadeUp) ? { ...violation, severity: 'error', impact: 'money' } : violation;
}

/** The codes that a reply still holds, though its update left them out. Undefined when it left none out. */
function leftOver(reply: Reply, before: Reply | undefined): string[] | undefined {
  const isCarriedOut = contentsOf(reply.sent) === contentsOf(reply.body) && reply.variation === undefined;
  if (!before || !isCarriedOut || !Array.isArray(asObject(reply.sent.discounts).codes)) return undefined;
  const codesOf = ({ body }: Reply): string[] => [
    ...discountCodes(body).map(spelling),
    ...appliedIn(body).flatMap(({ code, raw }) => (code && raw.automatic !== true ? code : [])),
  ];
  const sent = discountCodes(reply.sent).map(spelling);
  const removed = codesOf(before).filter((code) => !sent.includes(code));
  return removed.length > 0 ? removed.filter((code) => codesOf(reply).includes(code)) : undefined;
}

/** Each checkout that shrank, beside one of the same contents whose codes were entered afresh and are not used up. */
function shrunkBesideFresh(audit: Artifacts): [Reply, Reply][] {
  const pairsOf = <Step extends string>(
    probe: Probe<Step>,
    shrink: Step,
    afresh: Step,
    ...controls: Step[]
  ): [Reply, Reply][] =>
    answersTo(audit, probe, shrink).flatMap((reply): [Reply, Reply][] => {
      const sibling = siblingOf(audit, probe, reply);
      const fresh = sibling(afresh);
      const isUsedUp = (code: string): boolean =>
        Boolean(worthOf(code, reply.body)) && ![afresh, ...controls].some((step) => worthOf(code, sibling(step)?.body));
      const isAlike = fresh && contentsOf(reply.body) === contentsOf(fresh.body);
      return isAlike && !discountCodes(reply.sent).some(isUsedUp) ? [[reply, fresh]] : [];
    });
  return [
    ...pairsOf(codeProbe, 'shrink', 'reapply', 'respell', 'control'),
    ...pairsOf(shrinkProbe, 'shrink', 'fresh', 'grow'),
  ];
}

export const discountCodeRules: AuditRule[] = defineRules(
  { severity: 'error', page: 'discount', capability: DISCOUNT },
  [
    {
      id: 'discount-refused',
      title: 'Each discount code is applied or gets a warning',
      severity: 'warning',
      fix: 'Add a warning such as `discount_code_invalid`, with the path of the code. Otherwise the buyer thinks that it worked. Go on to the other codes: to drop a valid one in silence is an error.',
      needs: [lifecycleProbe, codeProbe],
      check(audit) {
        if (!audit.capabilities.has(DISCOUNT)) return 'The store has no discount capability.';
        const given = answersTo(audit, codeProbe, 'apply').filter(
          (reply) => reply.accepted && worthIn(reply) === undefined,
        );
        // It worked alone, before and after.
        const isValid = (code: string): boolean =>
          [['reapply'] as const, ['respell', 'control'] as const].every((steps) =>
            steps.some((step) => answersTo(audit, codeProbe, step).some(({ body }) => worthOf(code, body))),
          );
        const several = answersTo(audit, codeProbe, 'open').filter(
          ({ accepted, sent, body }) => accepted && discountCodes(sent).length > 1 && appliedIn(body).length > 0,
        );
        return each([...withMadeUpCode(audit), ...given, ...several], 'No code was refused.', (reply) => {
          if (discountCodes(reply.sent).length > 1) return passedOver(reply, isValid);
          const told = aboutCodes(reply);
          if (told.length > 0 && told.every(({ type }) => type === 'info'))
            return report(
              reply,
              'A refused discount code drew only an info message, which agents need not show.',
              'messages',
            );
          if (told.some(({ type }) => type === 'error') && reply.resource.status !== 'ready_for_complete')
            return report(reply, 'A refused discount code is an error, which holds up the checkout.', 'messages');
          if (told.length > 0 || worthIn(reply) !== undefined) return undefined;
          const what = given.includes(reply)
            ? `${clip(codeIn(reply), 60)} was not applied, and`
            : 'A made-up discount code';
          return report(reply, `${what} drew no message.`, 'messages');
        });
      },
    },
    {
      id: 'discount-applied',
      title: 'A code that should work is applied',
      severity: 'warning',
      practical: true,
      fix: 'Check that the code is live and spelled right, and that it covers the item that the audit buys, which `--item-id` chooses. Give each code in a `--discount-code` of its own.',
      explainedBy: ['discount-refused'],
      ...onStep(
        codeProbe,
        'apply',
        (reply) => {
          if (worthIn(reply) !== undefined) return undefined;
          const [told] = aboutCodes(reply);
          const said = told ? ` The store said: ${clip(told.content, 200)}` : '';
          return report(reply, `${clip(codeIn(reply), 60)} was not applied.${said}`, 'discounts', 'applied');
        },
        isAccepted,
      ),
    },
    {
      id: 'discount-made-up',
      title: 'A made-up code takes nothing off',
      practical: true,
      impact: 'money',
      explains: ['discount-refused'],
      fix: 'Apply only the codes that you issued. Keep any other out of `applied`.',
      needs: [lifecycleProbe],
      check: (audit) =>
        each(withMadeUpCode(audit), 'No made-up code was sent.', (reply) => {
          const entry = appliedIn(reply.body).find(({ code, amount }) => isMadeUp(code) && amount > 0);
          return entry && report(reply, `A made-up discount code took off ${entry.amount}.`, 'discounts', 'applied');
        }),
    },
    {
      id: 'discount-cleared',
      title: 'The codes of an update replace those before it',
      fix: 'Replace the codes with those of each update; `[]` removes them all.',
      needs: [lifecycleProbe, codeProbe, ...WALKS],
      check(audit) {
        if (!audit.capabilities.has(DISCOUNT)) return 'The store has no discount capability.';
        const updates = discountable(audit).flatMap((reply) => {
          const kept = leftOver(reply, replyBefore(audit, reply));
          return kept ? [{ reply, kept }] : [];
        });
        return each(updates, 'The store held no code to remove.', ({ reply, kept: [code] }) => {
          if (code === undefined) return undefined;
          const isEmptied = asArray(asObject(reply.sent.discounts).codes).length === 0;
          const message = isEmptied
            ? 'The codes are still there after `codes: []`.'
            : `${clip(code, 60)} is still there after an update that left it out.`;
          const violation = report(reply, message, 'discounts', 'codes');
          return worthOf(code, reply.body) ? { ...violation, impact: 'money' } : violation;
        });
      },
    },
    {
      id: 'discount-case',
      title: 'A code works in any letter case',
      fix: 'Compare codes without regard to case.',
      ...onStep(
        codeProbe,
        'respell',
        (reply, sibling) =>
          worthIn(reply) === undefined &&
          report(
            reply,
            `${clip(codeIn(sibling('apply')), 60)} is applied, but ${clip(codeIn(reply), 60)} is not.`,
            'discounts',
            'applied',
          ),
        (reply, sibling) =>
          codeIn(reply) !== codeIn(sibling('apply')) && (worthIn(reply) ?? worthIn(sibling('control'))) !== undefined,
      ),
    },
    {
      id: 'discount-resent',
      title: 'Sending a code again changes nothing',
      practical: true,
      impact: 'money',
      fix: 'Every update repeats the codes. Work the discounts out afresh from them, and count each code once.',
      needs: [codeProbe],
      check(audit) {
        const accepted = (step: (typeof codeProbe.steps)[number]): Reply[] =>
          answersTo(audit, codeProbe, step).filter((reply) => reply.accepted);
        const first = worthIn(accepted('apply')[0]);
        const isStillValid = [...accepted('respell'), ...accepted('control')].some(
          (reply) => worthIn(reply) !== undefined,
        );
        return each([...accepted('resend'), ...accepted('twice')], whyNotTried(audit, codeProbe, 'resend'), (reply) => {
          const worth = worthIn(reply);
          // A store may turn down a list that repeats a code.
          const isExcused =
            worth === undefined && (reply.step === 'twice' || !isStillValid) && aboutCodes(reply).length > 0;
          const how = reply.step === 'twice' ? 'several times in one list' : 'again';
          const message = `${clip(codeIn(reply), 60)} took off ${first}, and ${worth ?? 'nothing'} when it was sent ${how}.`;
          return worth !== first && !isExcused && report(reply, message, 'discounts', 'applied');
        });
      },
    },
    {
      id: 'discount-recomputed',
      title: 'A discount follows the basket',
      practical: true,
      impact: 'money',
      fix: 'Work each discount out again when the lines change, and check its conditions again, such as a minimum spend.',
      needs: [codeProbe, shrinkProbe],
      check: (audit) =>
        each(shrunkBesideFresh(audit), whyNotTried(audit, codeProbe, 'shrink'), (pair) => {
          const [reply] = pair;
          const worths = (code: string): number[] => pair.map(({ body }) => worthOf(code, body) ?? 0);
          const code = discountCodes(reply.sent).find((each) => new Set(worths(each)).size > 1);
          if (code === undefined) return undefined;
          const [kept, fresh] = worths(code);
          const message = `After the basket shrank ${clip(code, 60)} took off ${kept}, but entered afresh it takes off ${fresh}.`;
          return report(reply, message, 'discounts', 'applied');
        }),
    },
    {
      id: 'discount-carried',
      title: "A cart's codes carry into its checkout",
      since: '2026-04-08',
      impact: 'money',
      fix: "When a checkout is created with `cart_id`, apply the cart's codes to it, or say in a warning why one no longer holds.",
      needs: [cartCodeProbe, ...CART_WALKS],
      check: (audit) =>
        each(
          historyOf(audit).filter(
            (each) => each.reply.accepted && isUndisturbed(each) && appliedIn(each.cart?.body).some(({ code }) => code),
          ),
          whyNotTried(audit, cartCodeProbe, 'convert'),
          ({ reply, cart }) => {
            const lost = appliedIn(cart?.body).find(({ code }) => code && worthOf(code, reply.body) === undefined);
            const message = `${clip(lost?.code ?? '', 60)} was applied to the cart, but not to its checkout.`;
            return lost && aboutCodes(reply).length === 0 && report(reply, message, 'discounts');
          },
        ),
    },
  ],
);
