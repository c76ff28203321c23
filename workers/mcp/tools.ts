import type { ToolAnnotations } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { auditInputSchema } from '../contract/audits.ts';
import { callInputSchema } from '../contract/call.ts';
import { jsonObjectSchema } from '../contract/common.ts';
import { testInputSchema } from '../contract/tests.ts';
import { checkIds, RULES } from '../core/audit/rules.ts';
import { isObject, type JsonObject, mapLeaves, tryParse } from '../core/json.ts';
import { whyNotPath } from '../core/json-path.ts';
import { briefReport, briefResults } from '../core/reporters/brief.ts';
import { resultsOfTests } from '../core/reporters/results.ts';
import { invalidField } from '../core/request-error.ts';
import type { RuleInfo } from '../core/rules/rule.ts';
import type { Backend, Work } from './backend.ts';
import { type Grant, settingsAt, whoCanAllow } from './grant.ts';
import { callText, discoverText, oneToolText, ruleText, toolsText } from './replies.ts';

interface Context {
  backend: Backend;
  grant: Grant;
  work: Work;
}

interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  title: string;
  description: string;
  shape: Shape;
  annotations(grant: Grant): ToolAnnotations;
  run(input: z.infer<z.ZodObject<Shape>>, context: Context): Promise<string>;
}

function tool<Shape extends z.ZodRawShape>(definition: Tool<Shape>): Tool {
  return definition as Tool;
}

const store = z.string().min(1).describe('The address of the store, such as localhost:3000 or shop.example.com.');
const transport = z.enum(['auto', 'mcp', 'rest']).optional().describe('By default MCP, and REST where that fails.');
const ruleId = z.string().trim().toLowerCase().min(1).max(64);
/** Some clients cannot read the `{}` that zod writes for "any value". */
const object = jsonObjectSchema.meta({ additionalProperties: true });
/** A model that means one rule often leaves out the list. */
const ruleIds = z.preprocess((given) => (typeof given === 'string' ? [given] : given), z.array(ruleId).max(512));
const disabled_rules = ruleIds.optional().describe('Rule ids to switch off.');
const audited = auditInputSchema.shape;

const reads = (): ToolAnnotations => ({ readOnlyHint: true, openWorldHint: true });
const writes = (destructiveHint = false): ToolAnnotations => ({
  readOnlyHint: false,
  destructiveHint,
  idempotentHint: false,
  openWorldHint: true,
});

/** A parser on the way has already rounded such a number, unless it came inside a text. */
function readArguments(given: JsonObject | string = {}): JsonObject {
  const value = typeof given === 'string' ? tryParse(given) : given;
  if (!isObject(value)) throw invalidField('arguments', 'Give a JSON object.');
  mapLeaves(typeof given === 'string' ? null : given, (leaf) => {
    if (typeof leaf !== 'number' || Math.abs(leaf) <= Number.MAX_SAFE_INTEGER) return leaf;
    throw invalidField('arguments', 'A number this long loses digits. Give the arguments as one JSON text.');
  });
  return value;
}

function withHint(text: string, lacksSandbox: boolean, grant: Grant, domain: string): string {
  return lacksSandbox
    ? `${text}Some of this needs a sandbox, a store that takes only test payments. ${whoCanAllow(grant, domain, 'sandbox')}\n`
    : text;
}

/** An argument that a `shape` does not name is refused, so none of them may name a permission. */
export const TOOLS: Readonly<Record<string, Tool>> = {
  discover: tool({
    title: "Read a store's profile",
    description:
      "Reads and grades a store's UCP profile (/.well-known/ucp). Gives its version, endpoints and capabilities, and each flaw with its fix.",
    shape: { store },
    annotations: reads,
    async run({ store: domain }, { backend, grant, work }) {
      const { headers, timeout_ms } = settingsAt(grant, domain);
      return discoverText(await backend.discover({ domain, headers, timeout_ms }, work));
    },
  }),
  list_tools: tool({
    title: "List a store's tools",
    description:
      "Lists a store's tools, with what each may do and the grade of its schema. With `tool`, gives that one's input schema and its flaws.",
    shape: { store, tool: z.string().optional().describe('The name of one tool, to see it in full.'), transport },
    annotations: reads,
    async run({ store: domain, tool: name, transport }, { backend, grant, work }) {
      const { headers, timeout_ms } = settingsAt(grant, domain);
      const reply = await backend.listTools({ domain, transport, headers, timeout_ms }, work);
      return name ? oneToolText(reply, name) : toolsText(reply);
    },
  }),
  call_tool: tool({
    title: "Call a store's tool",
    description:
      "Calls one of a store's tools over MCP or REST, adding the platform profile and an idempotency key. A long payload is shortened: use `select` to see a part whole. A call that places an order, or whose effect is unknown, is refused unless the person who started this server allowed it.",
    shape: {
      store,
      tool: callInputSchema.shape.tool.describe('Its name, such as search_catalog.'),
      arguments: z
        .union([object, z.string()])
        .optional()
        .describe(
          'In the MCP shape on either transport, such as {"catalog":{"query":"rose"}}. An object, or JSON text.',
        ),
      transport,
      select: z.string().optional().describe('A JSONPath, such as $.products[*].title, to show only what it finds.'),
      idempotency_key: callInputSchema.shape.idempotency_key,
    },
    annotations: () => writes(true),
    async run({ store: domain, select, arguments: given, ...call }, { backend, grant, work }) {
      const problem = select && whyNotPath(select);
      if (problem) throw invalidField('select', problem);
      const { headers, timeout_ms, allow_purchase, sandbox, allow_tools } = settingsAt(grant, domain);
      const settings = { headers, timeout_ms, allow_tools, allow_purchase: allow_purchase || sandbox };
      const reply = await backend.callTool({ ...call, domain, arguments: readArguments(given), ...settings }, work);
      return callText(reply, select);
    },
  }),
  audit: tool({
    title: 'Audit a store',
    description:
      "Shops from search to payment over each transport, checks every reply against UCP's rules, and gives the most harmful findings with their fixes. It cancels the carts and checkouts that it opens, and orders only if the person who started this server allowed it. After a fix, call it again with `only_rules`: that is quick, and shows the request and reply.",
    shape: {
      store,
      only_rules: ruleIds.optional().describe('Check just these rules, by their ids.'),
      disabled_rules,
      query: audited.query,
      item_id: audited.item_id,
      discount_codes: audited.discount_codes,
      ucp_version: audited.ucp_version,
      payment: object.optional().describe('What to pay with, where it may order: an instrument, or just {"token": …}.'),
      declined_payment: object.optional().describe('A payment that the sandbox should decline.'),
      deep: audited.deep,
      seed: audited.seed,
    },
    annotations: ({ settings }) => writes(settings.sandbox || settings.allow_purchase),
    async run({ store: domain, ...given }, { backend, grant, work }) {
      const settings = settingsAt(grant, domain);
      const { report, exchanges } = await backend.audit({ ...settings, ...given, domain }, work);
      const lacksSandbox = !settings.sandbox && report.not_checked.some(({ reason }) => reason.includes('--sandbox'));
      return withHint(briefReport(report, exchanges), lacksSandbox, grant, domain);
    },
  }),
  run_scenario: tool({
    title: 'Run a scenario',
    description: `Runs a YAML scenario over each transport, and applies the audit's rules to every reply. A step pays only at a sandbox. The steps are search, cart, update_cart, checkout, update_checkout, book, pay, cancel, call and webhook. An expect may have status, totals, items, message, no_message, outcome and match (by JSONPath). For example:
name: A discount is taken off
steps:
  - checkout: { items: [{ id: VARIANT_ID, quantity: 2 }], discount_codes: [WELCOME10] }
    expect: { status: ready_for_complete, totals: { discount: -780 } }
  - pay: { token: tok_visa }
    expect: { status: completed }`,
    shape: {
      store,
      scenario: testInputSchema.shape.scenario,
      ucp_version: audited.ucp_version,
      disabled_rules,
    },
    annotations: ({ settings }) => writes(settings.sandbox),
    async run({ store: domain, ...given }, { backend, grant, work }) {
      const { headers, timeout_ms, sandbox, allow_tools, payment, ucp_version } = settingsAt(grant, domain);
      const settings = { headers, timeout_ms, sandbox, allow_tools, payment, ucp_version };
      const report = await backend.runScenario({ ...settings, ...given, domain }, work);
      const lacksSandbox = !sandbox && report.tests.some(({ reason }) => reason?.includes('--sandbox'));
      const results = resultsOfTests(report);
      const summary = [report.note, results.summary].filter(Boolean).join(' ');
      return withHint(briefResults({ ...results, summary }), lacksSandbox, grant, domain);
    },
  }),
  explain_rule: tool({
    title: 'Explain a rule',
    description: "Says what one of the audit's rules checks, how to fix a failure, and where UCP specifies it.",
    shape: { rule: ruleId.describe('Its id, as a finding gives it.') },
    annotations: () => ({ readOnlyHint: true, openWorldHint: false }),
    async run({ rule }) {
      const known = RULES.find(({ id }) => id === rule) ?? RULES.find(({ id }) => id === `profile-${rule}`);
      if (!known) checkIds('rule', [rule]);
      return ruleText(known as RuleInfo);
    },
  }),
};
