import { asObject, type JsonObject, objectsIn } from '../../json.ts';
import { FORMAT_VERSION, type RecordedCall } from '../../scenarios/recording.ts';

/** Format 1 gave each call a `purpose`, which is now the name of a step in one of these probes. */
const PROBES: Record<string, string[]> = {
  paging: ['first-page', 'next-page'],
  lookup: ['lookup', 'lookup-unknown', 'unknown-product'],
  variants: ['variant', 'selection'],
  cart: ['sample', 'cart-replace', 'convert', 'convert-again', 'cart-cancel', 'cart-gone'],
  lifecycle: 'open repeat conflict enlarge replace reread cancel cancel-again update-canceled'.split(' '),
  'unknown-ids': ['unknown-item', 'unknown-id'],
  'flawed-profiles': ['agent-missing', 'agent-malformed', 'agent-future', 'agent-disjoint'],
  order: ['update-completed', 'order-anonymous'],
};

const VARIATIONS: [RegExp, RecordedCall['variation']][] = [
  [/^(unknown-.*|zero-quantity|overfill|cart-gone)$/, 'invalid'],
  [/^(agent-.*|order-anonymous)$/, 'other_profile'],
  [/^(repeat|conflict)$/, 'reused_key'],
];

/** The journey, a session, the clean-up and a probe of one step are named after their purpose. */
function scenarioOf(purpose: string): string {
  return Object.keys(PROBES).find((id) => PROBES[id]?.includes(purpose)) ?? purpose;
}

/** An audit's recording of format 1, in today's format. What is not as expected is left for the schema to name. */
export function upgradeRecording({ omitted, calls, ...rest }: JsonObject): JsonObject {
  const upgraded = objectsIn(calls).map(({ purpose, ...call }) => {
    if (typeof purpose !== 'string') return call;
    const variation = VARIATIONS.find(([pattern]) => pattern.test(purpose))?.[1];
    const words = /The store said: “(.*)”/s.exec(`${asObject(call.failure).message}`)?.[1];
    if (words) call.failure = { ...asObject(call.failure), store_message: words };
    return { scenario: scenarioOf(purpose), step: purpose, ...call, ...(variation && { variation }) };
  });
  const skipped = Object.entries(asObject(omitted)).map(([step, reason]) => [`${scenarioOf(step)}/${step}`, reason]);
  const steps = { calls: Array.isArray(calls) ? upgraded : calls, accommodations: [], requests: [], webhooks: [] };
  return { ...rest, format_version: FORMAT_VERSION, ...steps, skipped: Object.fromEntries(skipped) };
}
