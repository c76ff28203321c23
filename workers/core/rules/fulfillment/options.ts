import { asArray, asObject, type JsonObject, objectsIn } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { itemsOf, journeyLine, otherLine, TestBasket } from '../../scenarios/basket.ts';
import { defineProbe, MADE_UP_ID } from '../../scenarios/scenario.ts';
import { clip } from '../../text.ts';
import { FULFILLMENT } from '../../ucp/capabilities.ts';
import { type FulfillmentGroup, readMethods } from '../../ucp/fulfillment.ts';
import { formatMoney, readMoney } from '../../ucp/money.ts';
import { readDescription } from '../../ucp/products.ts';
import { lineFor, linesOf } from '../../ucp/requests.ts';
import { type Artifacts, mentions, ofKind, type Reply, reasonGiven } from '../artifacts.ts';
import { type AuditRule, defineRules, each, isStep, onStep, report, whyNotTried } from '../audit-rule.ts';
import { contentsOf } from '../checkout/contents.ts';
import { statesOf } from '../checkout/history.ts';
import { replyBefore } from '../earlier-replies.ts';
import type { Result } from '../rule.ts';
import { groupsOf, lacksDelivery, placeOf } from './delivery.ts';

/** Enough of most things to pass a threshold for free delivery. */
const BULK = 8;
const MAX_OPTIONS = { public: 3, own: 6 };

/** Such as "Option 2", "Default" or an id. */
const PLACEHOLDER_TITLE = /^((option|method|rate) ?#?\d*|default|\d+|[a-z\d]+([_:][a-z\d]+)+)$/i;

/** Chooses each option in turn for a basket of two lines, goes back to the first, and then changes the lines. */
export const optionsProbe = defineProbe({
  id: 'options',
  priority: 88,
  steps: ['open', 'groups', 'choose', 'remove-line', 'add-line', 'shrink', 'unknown-option', 'alone'],
  requests: 10,
  once: true,
  skipIf: lacksDelivery,
  async run(context) {
    if (!context.servesProfiles) context.skip("The store read a platform profile that is not Cartwright's.", 'groups');
    const checkout = new TestBasket(context);
    // The item that is known to need delivery comes last, where a store that looks at one line would miss it.
    if (!(await checkout.open('open', { lines: [...otherLine(context), journeyLine(context)] }))) return;
    if (groupsOf(checkout.held?.raw).length === 0) await checkout.choose('open');
    const [group] = groupsOf(checkout.held?.raw);
    const limit = context.options.local || context.options.sandbox ? MAX_OPTIONS.own : MAX_OPTIONS.public;
    const others = group?.options.filter(({ id }) => id !== group.selectedOptionId).slice(0, limit) ?? [];
    const choice = (optionId: string) => ({
      option: { groupId: groupsOf(checkout.held?.raw)[0]?.id ?? null, optionId },
      selectFirst: true,
    });
    context.skip('The store offered no other option.', 'choose');
    for (const { id } of others) await checkout.write('choose', choice(id));
    const first = group?.selectedOptionId ?? others[0]?.id;
    if (first && others.some(({ id }) => id !== first)) await checkout.write('choose', choice(first));

    const kept = linesOf(checkout.held).filter(({ item }) => item.id !== context.itemId);
    if (kept.length > 0) await checkout.write('remove-line', { lines: kept });
    // A line that comes back may get its old id, and with it its old place in a group.
    const unseen = itemsOf(context)
      .slice(2, 3)
      .map((id) => lineFor(id, 1));
    await checkout.write('add-line', { lines: [...kept, journeyLine(context, BULK, checkout.held), ...unseen] });
    const grouped = groupsOf(checkout.held?.raw).flatMap(({ raw }) => asArray(raw.line_item_ids));
    const ungrouped = linesOf(checkout.held).filter(({ id }) => !grouped.includes(id));
    await checkout.write('shrink', { lines: [journeyLine(context, 1, checkout.held)] });
    if (group) await checkout.write('unknown-option', choice(MADE_UP_ID), { invalid: true });
    // It may be digital. A checkout of its own shows whether it needs delivery.
    const lines = unseen.filter(({ item }) => ungrouped.some((line) => line.item.id === item.id));
    if (lines.length > 0) await checkout.open('alone', { lines });
  },
});

function chosenOptions(body: JsonObject): string[] {
  return groupsOf(body).flatMap(({ selectedOptionId }) => selectedOptionId ?? []);
}

/** Other lines or another address may have other options, and a store may then ask for the choice again. */
function choosesAmongOffered(audit: Artifacts, reply: Reply): boolean {
  const before = replyBefore(audit, reply)?.body;
  if (chosenOptions(reply.sent).length === 0 || reply.variation === 'invalid' || !before) return false;
  const offered = groupsOf(before).flatMap(({ options }) => options.map(({ id }) => id));
  const isSameOrder = contentsOf(before) === contentsOf(reply.sent) && placeOf(before) === placeOf(reply.sent);
  return isSameOrder && chosenOptions(reply.sent).every((id) => offered.includes(id));
}

function plain(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/\.$/, '').trim().toLowerCase();
}

function repeated(values: string[]): string | undefined {
  return values.find((value, index) => values.indexOf(value) < index);
}

/** Judges each group that has at least so many options. */
function eachGroup(
  audit: Artifacts,
  least: number,
  faultOf: (group: FulfillmentGroup, reply: Reply) => string | undefined,
): Result {
  const groups = statesOf(audit, 'checkout').flatMap((reply) =>
    readMethods(reply.body).flatMap(({ groups }, method) =>
      groups.flatMap((group, index) => (group.options.length >= least ? { reply, group, method, index } : [])),
    ),
  );
  return each(
    groups,
    least > 1 ? 'No checkout offered two options.' : 'No checkout offered an option.',
    ({ reply, group, method, index }) => {
      const message = faultOf(group, reply);
      return message ? report(reply, message, 'fulfillment', 'methods', method, 'groups', index, 'options') : undefined;
    },
  );
}

export const optionRules: AuditRule[] = defineRules(
  { severity: 'error', page: 'fulfillment', capability: FULFILLMENT },
  [
    {
      id: 'option-kept',
      title: 'A chosen shipping option is kept or refused',
      practical: true,
      impact: 'blocks',
      explains: ['shipping-charged'],
      fix: 'Echo `selected_option_id`, or say in a message why that option cannot be had.',
      needs: [optionsProbe],
      check: (audit) =>
        each(
          statesOf(audit, 'checkout').filter((reply) => choosesAmongOffered(audit, reply)),
          'No shipping option was chosen.',
          (reply) => {
            const lost = chosenOptions(reply.sent).find((id) => !chosenOptions(reply.body).includes(id));
            if (lost === undefined || mentions(reply, /fulfil|deliver|shipping|option/)) return undefined;
            const message = `The option ${clip(lost, 80)} was chosen, but the reply does not select it.`;
            return { ...report(reply, message, 'fulfillment', 'methods', 0, 'groups'), partial: true };
          },
        ),
    },
    {
      id: 'option-accepted',
      title: 'Every option on offer can be chosen',
      practical: true,
      impact: 'blocks',
      explains: ['no-crash'],
      fix: 'Accept the id of each option that you list. If one cannot be had after all, answer with the checkout and a message.',
      needs: [optionsProbe],
      check(audit) {
        const optionIn = ({ sent }: Reply): string => chosenOptions(sent)[0] ?? '';
        const answered = audit.replies.filter(({ outcome }) => outcome !== 'unanswered');
        const choices = answered.filter((reply) => isStep(reply, optionsProbe, 'choose'));
        const failed = new Set(choices.filter(({ accepted }) => !accepted).map(optionIn));
        // Other probes meet the same fault, on the other transport too.
        const others = answered.filter((reply) => !choices.includes(reply) && failed.has(optionIn(reply)));
        return each([...choices, ...others], whyNotTried(audit, optionsProbe, 'choose'), (reply) => {
          const message = `Choosing the option ${clip(optionIn(reply), 80)} failed: ${reasonGiven(reply)}`;
          return !reply.accepted && { ...report(reply, message), partial: true };
        });
      },
    },
    {
      id: 'option-unknown',
      title: 'An option that is not on offer cannot be had',
      practical: true,
      impact: 'money',
      fix: 'Check `selected_option_id` against the options of its group, and answer any other with a recoverable error.',
      ...onStep(optionsProbe, 'unknown-option', (reply) => {
        const isTaken = groupsOf(reply.body).some(({ selectedOptionId: id }) => id === MADE_UP_ID);
        const isReady = reply.resource.status === 'ready_for_complete';
        return (
          isTaken &&
          isReady &&
          report(reply, 'A checkout is ready with a made-up shipping option.', 'fulfillment', 'methods', 0, 'groups')
        );
      }),
    },
    {
      id: 'option-titles',
      title: 'Each option has a title of its own',
      fix: 'Make each `title` tell its option from the others, by carrier or speed. A buyer may be shown nothing else.',
      needs: [optionsProbe],
      check: (audit) =>
        eachGroup(audit, 2, ({ raw }) => {
          const titles = objectsIn(raw.options).flatMap(({ title }) => (typeof title === 'string' ? title : []));
          if (titles.some((title) => plain(title) === '')) return 'An option has an empty title.';
          const shared = repeated(titles.map(plain));
          return (
            shared &&
            `Two options have the title ${toJson(clip(titles.find((title) => plain(title) === shared) ?? '', 80))}.`
          );
        }),
    },
    {
      id: 'option-wording',
      title: 'A buyer can choose from the words alone',
      severity: 'warning',
      fix: 'Give an option a title that names the method or the speed, and describe an available method in a sentence that says what, when and where.',
      check: (audit) =>
        each(
          ofKind(audit, 'checkout').filter(({ body }) => body.fulfillment),
          'No checkout had fulfillment.',
          (reply) => {
            const options = readMethods(reply.body).flatMap(({ groups }) => groups.flatMap((group) => group.options));
            const bare = options.find(({ title, description }) => !description && PLACEHOLDER_TITLE.test(title.trim()));
            if (bare)
              return report(
                reply,
                `The option ${toJson(clip(bare.title, 80))} has no description, and its title tells a buyer nothing.`,
                'fulfillment',
                'methods',
              );
            const terse = objectsIn(asObject(reply.body.fulfillment).available_methods)
              .map(({ description }) => readDescription(description))
              .find((words) => /^[\w-]+( [\w-]+)?\.?$/.test(words));
            return (
              terse !== undefined &&
              report(
                reply,
                `An available method is described as ${toJson(clip(terse, 80))}, which is no sentence.`,
                'fulfillment',
                'available_methods',
              )
            );
          },
        ),
    },
    {
      id: 'option-ids',
      title: 'Each option has an id of its own',
      practical: true,
      fix: 'Give the options of a group different ids. Otherwise nobody can tell which was chosen.',
      needs: [optionsProbe],
      check: (audit) =>
        eachGroup(audit, 2, ({ options }) => {
          const shared = repeated(options.map(({ id }) => id));
          return shared && `Two options have the id ${clip(shared, 80)}.`;
        }),
    },
    {
      id: 'option-description',
      title: "An option's description repeats neither its title nor its price",
      fix: 'Say in `description` what the title does not, such as when it arrives, or leave it out.',
      check: (audit) =>
        eachGroup(audit, 1, ({ options }, { resource }) => {
          for (const { title, description, total } of options.filter((option) => option.description)) {
            const money = readMoney(total, resource.currency);
            const price = money && Number(total) > 0 ? formatMoney(money) : undefined;
            const hasPrice = description.split(/[\s()]+/).some((word) => word.replace(/[.,;]$/, '') === price);
            const what = (plain(description) === plain(title) && 'title') || (hasPrice && 'price');
            if (what) return `The description of ${toJson(clip(title, 80))} repeats its ${what}.`;
          }
          return undefined;
        }),
    },
    {
      id: 'single-group',
      title: 'A method has one group, unless the platform can show more',
      fix: "Put all of a method's lines in one group, unless the platform's profile has `supports_multi_group: true`.",
      needs: [optionsProbe],
      check(audit) {
        const grouped = statesOf(audit, 'checkout').filter(
          (reply) =>
            reply.scenario === optionsProbe.id &&
            groupsOf(reply.body).length > 0 &&
            objectsIn(reply.body.line_items).length > 1,
        );
        return (
          audit.recording.skipped[`${optionsProbe.id}/groups`] ??
          each(grouped, 'No checkout of two lines had a group.', (reply) =>
            readMethods(reply.body).flatMap(({ groups: { length } }, index) =>
              length > 1
                ? report(
                    reply,
                    `A method has ${length} groups, though the platform takes one.`,
                    'fulfillment',
                    'methods',
                    index,
                    'groups',
                  )
                : [],
            ),
          )
        );
      },
    },
  ],
);
