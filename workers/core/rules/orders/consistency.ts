import { asObject, type JsonObject, objectsIn } from '../../json.ts';
import { isInteger } from '../../numbers.ts';
import { formatValue } from '../../text.ts';
import { versionHas } from '../../ucp/dialect.ts';
import type { Difference } from './same-order.ts';

function derivedStatus(total: number, fulfilled: number, version: string): string {
  if (total === 0 && versionHas(version, 'removedLines')) return 'removed';
  if (fulfilled === total) return 'fulfilled';
  return fulfilled > 0 ? 'partial' : 'processing';
}

/** Until something is shipped or adjusted, the expectations that name a line should cover all of it. */
function miscounted(order: JsonObject): Difference[] {
  const { expectations, events } = asObject(order.fulfillment);
  if (objectsIn(events).length > 0 || objectsIn(order.adjustments).length > 0) return [];
  const shares = objectsIn(expectations).flatMap(({ line_items }) => objectsIn(line_items));
  return objectsIn(order.line_items).flatMap(({ id, quantity }): Difference | [] => {
    const { total, fulfilled } = asObject(quantity);
    const isShipped = objectsIn(expectations).some(
      ({ method_type, line_items }) =>
        method_type === 'shipping' && objectsIn(line_items).some((share) => share.id === id),
    );
    if (Number(fulfilled) > 0) {
      const message = `A line has ${fulfilled} fulfilled, though no event says that anything was shipped.`;
      return isShipped && Array.isArray(events) ? { message, path: '$.fulfillment.events' } : [];
    }
    const counts = shares.filter((share) => share.id === id).map((share) => share.quantity);
    if (counts.length === 0 || ![total, ...counts].every(isInteger)) return [];
    const expected = counts.reduce<number>((sum, count) => sum + Number(count), 0);
    const message = `A line of ${total} has ${expected} in \`fulfillment.expectations\`.`;
    return expected === Number(total)
      ? []
      : { message, path: '$.fulfillment.expectations', severity: 'error', impact: 'money' };
  });
}

/** Where an order contradicts itself. */
export function contradictionsIn(order: JsonObject, version: string): Difference[] {
  const lines = objectsIn(order.line_items);
  const statuses = lines.flatMap(({ quantity, status }, index) => {
    const { total, fulfilled } = asObject(quantity);
    if (!isInteger(total) || !isInteger(fulfilled) || typeof status !== 'string') return [];
    const due = derivedStatus(Number(total), Number(fulfilled), version);
    const message = `A line with ${fulfilled} of ${total} fulfilled is ${formatValue(status)}, not ${due}.`;
    return status === due ? [] : { message, path: `$.line_items[${index}].status` };
  });
  const { expectations, events } = asObject(order.fulfillment);
  const references = Object.entries({
    'fulfillment.expectations': expectations,
    'fulfillment.events': events,
    adjustments: order.adjustments,
  }).flatMap(([member, entries]) =>
    objectsIn(entries)
      .flatMap(({ line_items }) => objectsIn(line_items))
      .flatMap(({ id, measure }): Difference | [] => {
        const line = lines.find((each) => each.id === id);
        const path = `$.${member}`;
        if (!line)
          return typeof id === 'string'
            ? { message: `\`${member}\` names ${formatValue(id)}, which is no line of the order.`, path }
            : [];
        const [settled, priced] = [measure, asObject(asObject(line.item).unit_price).measure].map(
          (each) => asObject(each).unit,
        );
        const message = `An adjustment is measured in ${formatValue(settled)}, but its line is priced in ${formatValue(priced)}.`;
        return settled && priced && settled !== priced ? { message, path, severity: 'error' } : [];
      }),
  );
  return [...statuses, ...references, ...miscounted(order)];
}
