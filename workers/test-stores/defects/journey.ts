import type { Fault } from '../faults/fault.ts';
import { protocolError } from '../kit/errors.ts';
import { all, at, CHECKOUTS, defect, onArguments } from './defect.ts';

function undescribed(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(undescribed);
  if (typeof value !== 'object' || value === null) return value;
  const kept = Object.entries(value).filter(([name, member]) => name !== 'description' || typeof member !== 'string');
  return Object.fromEntries(kept.map(([name, member]) => [name, undescribed(member)]));
}

export const journeyDefects: Fault[] = [
  defect('reply-wrapped', 'MCP wraps each checkout in {"checkout": …}', {
    toolResult(result, { tool }): void {
      if (CHECKOUTS.test(tool)) result.structuredContent = { checkout: result.structuredContent };
    },
  }),
  defect('update-method', 'REST takes PATCH in place of PUT', {
    async http(request, next, { area }): Promise<Response> {
      if (area !== 'rest') return next();
      if (request.method === 'PUT') return new Response(null, { status: 405, headers: { allow: 'GET, PATCH' } });
      return next(request.method === 'PATCH' ? new Request(request, { method: 'PUT' }) : request);
    },
  }),
  defect(
    'flat-arguments',
    'Catalog tools read their arguments beside `meta`',
    onArguments(/_catalog$|^get_product$/, (args, { transport }) => {
      const { meta: _, catalog: __, ...flat } = args;
      if (transport !== 'mcp') return;
      if (args.catalog) throw protocolError('invalid_request', 'Unknown argument: catalog.');
      for (const name of Object.keys(flat)) delete args[name];
      args.catalog = flat;
    }),
  ),
  defect(
    'optional-members',
    "A checkout needs each item's title",
    onArguments(/^create_checkout$/, (args) => {
      if (all(args, 'checkout', 'line_items').some((line) => !at(line, 'item').title))
        throw protocolError('invalid_request', 'item.title is required.');
    }),
  ),
  defect(
    'catalog-item',
    "Baskets do not know the catalog's ids",
    onArguments(/^create_/, (args) => {
      for (const line of all(args.cart ?? args.checkout, 'line_items')) at(line, 'item').id += '-sku';
    }),
  ),
  defect('tool-arguments', 'No tool declares its arguments', {
    tools: (tools) => tools.map((tool) => ({ ...tool, inputSchema: { type: 'object', properties: {}, required: [] } })),
  }),
  defect('tool-quality', 'Nothing in the tool list is described', {
    tools: (tools) => undescribed(tools) as typeof tools,
  }),
];
