import { argumentSchemaFor, describeOperation } from '../ucp/argument-schemas.ts';
import { activeNames } from '../ucp/capabilities.ts';
import { OPERATIONS, type Operation } from '../ucp/operations.ts';
import type { Store } from '../ucp/store.ts';
import { endpointFor, type ListedTool } from './connection.ts';

/** REST has no list to ask for, so its tools are the operations of the active capabilities, in our own words. */
export function restTools(store: Store): ListedTool[] {
  const active = activeNames(store.capabilities);
  const isOffered = ({ capability, since, tool }: Operation): boolean =>
    active.has(capability) && since <= store.version && endpointFor(store, 'rest', tool) !== undefined;
  return OPERATIONS.filter(isOffered).map((operation) => {
    const tool = {
      name: operation.tool,
      description: describeOperation(operation),
      inputSchema: argumentSchemaFor(operation, store.version, active),
    };
    return { ...tool, raw: tool };
  });
}
