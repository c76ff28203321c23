import type { BuyerContext } from '../../workers/contract/common.ts';
import type { EventOf, TimelineEvent } from '../../workers/contract/timeline.ts';
import { asObject, asString, isObject, type JsonObject, tryParse } from '../../workers/core/json.ts';
import { type Held, isOpen } from '../../workers/core/session/held.ts';
import { readProducts } from '../../workers/core/ucp/products.ts';
import { readResource } from '../../workers/core/ucp/resource.ts';
import { wasMadeIn } from '../session/calls.ts';

const CALLS_READ = 20;
const EURO_COUNTRIES = 'AT BE BG CY DE EE ES FI FR GR HR IE IT LT LU LV MT NL PT SI SK'.split(' ');

export interface MerchantAnswer {
  tone: 'pass' | 'warn' | 'info';
  sentence: string;
}

/** ISO 4217 starts a national currency's code with its country's. */
function isLocal(currency: string, country: string): boolean {
  return currency === 'EUR' ? EURO_COUNTRIES.includes(country) : currency.startsWith(country);
}

function currencyOf({ payload }: EventOf<'call'>): string | undefined {
  return (readResource(payload).currency ?? readProducts(payload)[0]?.minPrice?.currency)?.toUpperCase();
}

/** Read from the wire, since not every tool takes a context. */
function contextSent({ exchanges }: EventOf<'call'>): JsonObject | undefined {
  const body = asObject(tryParse(exchanges.at(-1)?.request.body));
  const args = asObject(asObject(body.params).arguments ?? body);
  return [args, ...Object.values(args)].map((member) => asObject(member).context).find(isObject);
}

function judge(call: EventOf<'call'>, currency: string, context: BuyerContext): MerchantAnswer {
  const sent = contextSent(call);
  const asked = asString(sent?.currency)?.toUpperCase();
  const country = asString(sent?.address_country)?.toUpperCase();
  const answered = `${call.merchant} answered in ${currency}`;
  if (!call.raw && !wasMadeIn(call, context))
    return { tone: 'info', sentence: `${answered}, under another buyer context.` };
  if (!sent && Object.keys(context).length > 0)
    return { tone: 'info', sentence: `${answered}, to a call with no buyer context.` };
  if (asked && asked !== currency) return { tone: 'warn', sentence: `${answered}, not the ${asked} asked for.` };
  if (asked && context.currency) {
    return asked === context.currency
      ? { tone: 'pass', sentence: `${answered}, as asked.` }
      : { tone: 'warn', sentence: `${answered}, which the call named in place of ${context.currency}.` };
  }
  if (country?.length !== 2) return { tone: 'info', sentence: `${answered}.` };
  return isLocal(currency, country)
    ? { tone: 'pass', sentence: `${answered}, the local currency of ${country}.` }
    : { tone: 'info', sentence: `${answered}, not a currency of ${country}'s own.` };
}

/** How the store answered the latest request that carried a buyer context, or failing that its latest with a price. */
export function merchantAnswer(
  events: readonly TimelineEvent[],
  held: readonly Held[],
  context: BuyerContext,
): MerchantAnswer | undefined {
  const recent = events.filter((event) => event.type === 'call').slice(-CALLS_READ);
  const priced = recent.filter((each) => each.merchant === recent.at(-1)?.merchant && currencyOf(each));
  const call = priced.findLast(contextSent) ?? priced.at(-1);
  const currency = call && currencyOf(call);
  if (!call || !currency) return undefined;
  const answer = judge(call, currency, context);
  const other = held.find(
    (each) =>
      each.hold.merchant === call.merchant && isOpen(each) && each.currency && each.currency.toUpperCase() !== currency,
  );
  return other ? { tone: 'warn', sentence: `${answer.sentence} Its ${other.kind} is in ${other.currency}.` } : answer;
}
