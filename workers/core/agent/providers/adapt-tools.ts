import type { Provider } from '../../../contract/runs.ts';
import type { Tool } from '../../../contract/tools.ts';
import { asObject, isObject, type JsonObject } from '../../json.ts';
import { clip } from '../../text.ts';
import { knownEffect } from '../../ucp/effects.ts';
import { operationFor } from '../../ucp/operations.ts';
import { adaptSchema } from './adapt-schema.ts';

type ListedTool = Pick<Tool, 'name' | 'description' | 'input_schema'> & Partial<Pick<Tool, 'effect'>>;

interface ToolDefinition {
  type: 'function';
  name: string;
  description: string;
  inputSchema: JsonObject;
}

/** A store's tools as one provider is shown them, and the way back. */
export interface Toolbox {
  definitions: ToolDefinition[];
  /** A name that is not ours comes back unchanged. */
  restore(name: string, args: JsonObject | null): { tool: string; arguments: JsonObject | null };
}

/** OpenAI's limit, and the lowest. */
const MAX_TOOLS = 128;
const MAX_NAME = 64;
const MAX_DESCRIPTION = 4000;
const BAD_IN_TOOL_NAME = /[^\w-]/g;
// OpenRouter may pass a request to Gemini, whose rule is the strictest.
const badInFieldName = (provider: Provider): RegExp =>
  provider === 'google' || provider === 'openrouter' ? /\W/g : /[^\w.-]/g;

/** Gives each name one that a provider takes, and remembers which is whose. */
class Aliases {
  readonly #bad: RegExp;
  readonly #aliases = new Map<string, string>();
  readonly #originals = new Map<string, string>();

  constructor(bad: RegExp) {
    this.#bad = bad;
  }

  of(name: string): string {
    const known = this.#aliases.get(name);
    if (known) return known;
    const stem = name.replace(this.#bad, '_').replace(/^(?![A-Za-z_])|^(?=__proto__$)/, 'x');
    let alias = stem.slice(0, MAX_NAME);
    for (let serial = this.#originals.size; this.#originals.has(alias); serial++) {
      alias = `${stem.slice(0, MAX_NAME - 8)}_${serial}`;
    }
    this.#aliases.set(name, alias);
    this.#originals.set(alias, name);
    return alias;
  }

  original(alias: string): string {
    return this.#originals.get(alias) ?? alias;
  }
}

export function adaptTools(tools: readonly ListedTool[], provider: Provider): Toolbox {
  const names = new Aliases(BAD_IN_TOOL_NAME);
  const adapted = new Map<string, { definition: ToolDefinition; fields: Aliases; plumbing: string[] }>();
  for (const tool of choose(tools)) {
    const name = names.of(tool.name);
    if (adapted.has(name)) continue;
    const fields = new Aliases(badInFieldName(provider));
    const schema = adaptSchema(tool.input_schema, (field) => fields.of(field));
    const plumbing = plumbingOf(tool);
    const description = clip(tool.description.trim() || tool.name, MAX_DESCRIPTION);
    const inputSchema = without(schema, (field) => plumbing.includes(fields.original(field)));
    adapted.set(name, { definition: { type: 'function', name, description, inputSchema }, fields, plumbing });
  }
  return {
    definitions: [...adapted.values()].map(({ definition }) => definition),
    restore(name, args) {
      const tool = adapted.get(name);
      if (!tool || !args) return { tool: names.original(name), arguments: args };
      const given = Object.entries(asObject(restoreFields(args, tool.fields)));
      const own = given.filter(([field]) => !tool.plumbing.includes(field));
      return { tool: names.original(name), arguments: Object.fromEntries(own) };
    },
  };
}

/** When there are too many, the protocol's own tools are the ones to keep. */
function choose(tools: readonly ListedTool[]): readonly ListedTool[] {
  if (tools.length <= MAX_TOOLS) return tools;
  const isKnown = (tool: ListedTool): number => Number(operationFor(tool.name) !== undefined);
  return [...tools].sort((a, b) => isKnown(b) - isKnown(a)).slice(0, MAX_TOOLS);
}

/** The arguments that the call fills in by itself. A vendor's tool may mean something else by `meta`. */
function plumbingOf({ name, input_schema, effect }: ListedTool): string[] {
  const meta = asObject(asObject(asObject(asObject(input_schema).properties).meta).properties);
  const envelope = operationFor(name) || 'ucp-agent' in meta ? ['meta', '_meta'] : [];
  return (effect ?? knownEffect({ name })) === 'read' ? envelope : [...envelope, 'idempotency_key'];
}

function without(schema: JsonObject, isHidden: (field: string) => boolean): JsonObject {
  const properties = Object.entries(asObject(schema.properties)).filter(([field]) => !isHidden(field));
  const required = Array.isArray(schema.required) ? schema.required.filter((field) => !isHidden(field)) : [];
  return { type: 'object', properties: Object.fromEntries(properties), ...(required.length > 0 && { required }) };
}

function restoreFields(value: unknown, fields: Aliases): unknown {
  if (Array.isArray(value)) return value.map((item) => restoreFields(item, fields));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([alias, member]) => [fields.original(alias), restoreFields(member, fields)]),
  );
}
