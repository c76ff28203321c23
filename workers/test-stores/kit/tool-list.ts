import { z } from 'zod';
import type { ListedTool } from './documents.ts';
import type { Json, Operation } from './merchant.ts';

const listed = new WeakMap<Operation, ListedTool>();

/** A copy that a fault may change. */
export function listTools(operations: Operation[]): ListedTool[] {
  return operations.map((operation) => {
    const tool = listed.get(operation) ?? describe(operation);
    listed.set(operation, tool);
    return structuredClone(tool);
  });
}

function describe(operation: Operation): ListedTool {
  const { name, description, effect, capability } = operation;
  const schema = z.toJSONSchema(operation.input, { io: 'input', override: dropNoise });
  const properties = schema.properties as Record<string, Json>;
  const required = schema.required ?? [];
  const members = Object.entries({ ...(capability && { ucp: 'object' }), ...operation.output, messages: 'array' });
  return {
    name,
    description,
    inputSchema: capability
      ? { type: 'object', properties: { meta: metaSchema(effect), ...properties }, required: ['meta', ...required] }
      : { type: 'object', properties, required },
    // Nothing is required, because a business error has only `ucp` and `messages`.
    outputSchema: { type: 'object', properties: Object.fromEntries(members.map(([key, type]) => [key, { type }])) },
    annotations: { readOnlyHint: effect === 'read', destructiveHint: effect === 'final' },
  };
}

/** Length caps guard the store's memory and a format's pattern repeats the format: neither is worth a model's tokens. */
function dropNoise({ jsonSchema }: { jsonSchema: Json }): void {
  delete jsonSchema.maxLength;
  if (jsonSchema.format) delete jsonSchema.pattern;
}

function metaSchema(effect: Operation['effect']): Json {
  const agent = {
    type: 'object',
    description: 'The calling platform.',
    properties: { profile: { type: 'string', format: 'uri', description: 'URL of its UCP profile.' } },
    required: ['profile'],
  };
  const key = { type: 'string', format: 'uuid', description: 'A new UUID; send the same one to retry safely.' };
  return {
    type: 'object',
    description: 'UCP request metadata.',
    properties: { 'ucp-agent': agent, ...(effect !== 'read' && { 'idempotency-key': key }) },
    required: effect === 'final' ? ['ucp-agent', 'idempotency-key'] : ['ucp-agent'],
  };
}
