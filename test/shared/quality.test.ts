import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { adaptTools } from '../../workers/core/agent/providers/adapt-tools.ts';
import { fieldsOf, nameOf, outline } from '../../workers/core/rules/tools/outline.ts';
import { providerRules } from '../../workers/core/rules/tools/provider-rules.ts';
import { gradeTools } from '../../workers/core/rules/tools/quality.ts';
import { validateArguments } from '../../workers/core/schema/validate.ts';
import { SHARED } from '../support/oracle.ts';

const folder = join(SHARED, 'corpus/tool-lists');

function toolsOf(file: string) {
  const { tools } = JSON.parse(readFileSync(join(folder, file), 'utf8'));
  return tools.map(({ name, description, inputSchema }) => ({ name, description, input_schema: inputSchema }));
}

function toolOf(file: string, name: string) {
  return toolsOf(file).find((tool) => tool.name === name);
}

test('the grade of each tool list in the corpus', () => {
  const grades = readdirSync(folder).map((file) => [file, gradeTools(toolsOf(file)).quality.grade]);
  expect(Object.fromEntries(grades)).toEqual({
    'pepperoni-manifest-no-schemas.json': 'F',
    'shopify-customer-account-mcp.json': 'A',
    'shopify-storefront-mcp-2025.json': 'B',
    'shopify-storefront-mcp-policies-only.json': 'A',
    'shopify-storefront-mcp.json': 'A',
    'shopify-ucp-mcp.json': 'B',
  });
});

test("Shopify's `required` on an array is found", () => {
  const [quality] = gradeTools([toolOf('shopify-storefront-mcp.json', 'update_cart')]).each;
  expect(quality.findings).toContainEqual(
    expect.objectContaining({ rule: 'type_mismatch', path: '$.inputSchema.properties.add_items.required' }),
  );
});

test("arguments are checked against Shopify's checkout schema", () => {
  const { input_schema } = toolOf('shopify-ucp-mcp.json', 'create_checkout');
  const meta = { 'ucp-agent': { profile: 'https://example.com/profile.json' } };
  const checkoutOf = (quantity) => ({ meta, checkout: { line_items: [{ item: { id: '1' }, quantity }] } });
  expect(validateArguments(input_schema, checkoutOf(1))).toEqual([]);
  expect(validateArguments(input_schema, checkoutOf('1'))).toEqual([
    { path: '$.checkout.line_items[0].quantity', message: 'must be an integer, not a string' },
  ]);
});

test("a model's copy of each corpus tool keeps every field but meta, and has nothing that a provider refuses", () => {
  const fieldNames = (schema) =>
    fieldsOf(outline(schema ?? {}))
      .map(nameOf)
      .sort();
  const refused = providerRules.map(({ id }) => id);
  for (const tools of readdirSync(folder).map(toolsOf)) {
    const copies = adaptTools(tools, 'anthropic').definitions.map((copy) => ({
      ...copy,
      input_schema: copy.inputSchema,
    }));
    for (const [index, copy] of copies.entries()) {
      expect(fieldNames(copy.input_schema), copy.name).toEqual(
        expect.arrayContaining(fieldNames(tools[index].input_schema)),
      );
    }
    expect(JSON.stringify(copies)).not.toContain('ucp-agent');
    expect(
      gradeTools(copies)
        .each.flatMap(({ findings }) => findings)
        .filter(({ rule }) => refused.includes(rule)),
    ).toEqual([]);
  }
});
