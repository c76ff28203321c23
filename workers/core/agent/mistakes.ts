import type { Tool } from '../../contract/tools.ts';
import { asArray, asObject, type JsonObject } from '../json.ts';
import { validateArguments } from '../schema/validate.ts';
import { formatValue } from '../text.ts';
import { operationFor } from '../ucp/operations.ts';
import { readId } from '../ucp/payload.ts';
import { readProducts } from '../ucp/products.ts';
import { isTerminal, readResource } from '../ucp/resource.ts';
import type { Entry } from './conversation.ts';
import { payloadShown, type Reference, referencesIn, sourcesOfIds } from './known-ids.ts';
import { adaptSchema } from './providers/adapt-schema.ts';

/** What is wrong with a call by what its caller had been shown, whatever the store then made of it. */
export interface CallCheck {
  mistakes: string[];
  /** Fields that the store's schema requires, and the copy that a model is shown does not. */
  unstated: string[];
  /** It uses an id that only the person gave, which the store need not know. */
  usesPersonsId(): boolean;
}

/** These are filled in after the caller has written the call. */
const FILLED_IN = /^\$\.(?:_?meta\b|idempotency_key$|context$)/;

export function checkCall(tool: Tool, args: JsonObject, entries: readonly Entry[], isScript: boolean): CallCheck {
  const errors = validateArguments(tool.input_schema, args).filter(
    ({ path, missing }) => !(missing && FILLED_IN.test(path)),
  );
  const copy = isScript || errors.length === 0 ? tool.input_schema : adaptSchema(tool.input_schema, (name) => name);
  const stated = new Set(errors.length === 0 ? [] : validateArguments(copy, args).map(({ path }) => path));
  const unstated = errors.filter(({ path, message }) => message.startsWith('is required') && !stated.has(path));
  const unfit = errors.filter((error) => !unstated.includes(error)).map(({ path, message }) => `${path} ${message}.`);

  const references = referencesIn(args);
  let sources: ReturnType<typeof sourcesOfIds> | undefined;
  const sourceOf = ({ value }: Reference): string | null => {
    sources ??= sourcesOfIds(entries, [tool.description, tool.input_schema]);
    return sources(value);
  };
  const replies = (references.length > 0 ? entries : []).flatMap((entry) =>
    entry.role === 'tool' && !entry.error ? [{ tool: entry.tool, payload: payloadShown(entry) }] : [],
  );
  // The script makes up no id, and reads the profile's payment handlers, which are in no reply.
  const misused = isScript
    ? []
    : [
        ...references.filter((reference) => sourceOf(reference) === null).map(madeUp),
        ...productsAsVariants(references, replies),
        ...wrongResource(tool.name, args, replies),
        ...(unfit.length === 0 ? emptyRequest(tool.name, args) : []),
      ];
  return {
    mistakes: [...unfit, ...misused],
    unstated: unstated.map(({ path }) => path),
    usesPersonsId: () => references.some((reference) => !reference.isToken && sourceOf(reference) !== 'store'),
  };
}

type Replies = { tool: string; payload: unknown }[];

function madeUp({ path, value, isToken }: Reference): string {
  return `${path} is ${isToken ? 'a token' : `"${formatValue(value)}"`}, which neither the store nor the task had given.`;
}

function productsAsVariants(references: Reference[], replies: Replies): string[] {
  const items = references.filter(({ path }) => path.endsWith('.item.id'));
  const products = items.length > 0 ? replies.flatMap(({ payload }) => readProducts(payload)) : [];
  const variants = new Set(products.flatMap((product) => product.variants.map(({ id }) => id)));
  return items
    .filter(({ value }) => !variants.has(value) && products.some((it) => it.id === value && it.variants.length > 0))
    .map(
      ({ path, value }) => `${path} is "${formatValue(value)}", the id of a product and not of one of its variants.`,
    );
}

/** The id is of another kind of thing, or the store had already said that this could not be done to it. */
function wrongResource(tool: string, args: JsonObject, replies: Replies): string[] {
  const { subject, action } = operationFor(tool) ?? {};
  const id = readId(args.id);
  if (id === null || (subject !== 'cart' && subject !== 'checkout' && subject !== 'booking')) return [];
  const about = replies
    .map((reply) => ({ operation: operationFor(reply.tool), held: readResource(reply.payload), reply }))
    .filter(({ held, reply }) => held.id === id || readProducts(reply.payload).some((product) => product.id === id));
  const last = about.findLast(({ operation }) => !operation || operation.subject === subject);
  if (!last) return about.length > 0 ? [`$.id is "${formatValue(id)}", which is not the id of a ${subject}.`] : [];
  const status = last.operation?.action === 'cancel' ? 'canceled' : last.held.status;
  const isClosed = subject === 'cart' ? status === 'canceled' : action !== 'get' && isTerminal(status);
  const isEarly = action === 'complete' && (status === 'incomplete' || status === 'requires_escalation');
  return isClosed || isEarly ? [`The store had said that this ${subject} was ${status}.`] : [];
}

/** UCP demands one of two fields here, which schemas leave to their descriptions. */
function emptyRequest(tool: string, args: JsonObject): string[] {
  const { query, filters } = asObject(args.catalog ?? args);
  const hasFilter = Object.values(asObject(filters)).some((filter) => Object.keys(filter ?? {}).length > 0);
  if (tool === 'search_catalog' && String(query ?? '').trim() === '' && !hasFilter)
    return ['The search has neither a query nor a filter.'];
  const { line_items, cart_id } = asObject(args.checkout ?? args);
  const needsItems = tool === 'create_checkout' || (tool === 'update_checkout' && line_items !== undefined);
  return needsItems && asArray(line_items).length === 0 && !cart_id ? ['The checkout has no items.'] : [];
}
