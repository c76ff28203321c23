import { asString, isObject } from '../../json.ts';
import { obstacleAt } from '../../scenarios/obstacles.ts';
import { clip } from '../../text.ts';
import { BOOKING, CART, CHECKOUT, LOOKUP, SEARCH } from '../../ucp/capabilities.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { OPERATIONS, operationFor } from '../../ucp/operations.ts';
import type { Artifacts } from '../artifacts.ts';
import { type AuditRule, each } from '../audit-rule.ts';
import type { Result, RuleInfo, Violation } from '../rule.ts';

export function inToolList({ recording }: Artifacts, message: string, path = '$.tools'): Violation {
  return { message, path, exchange_id: recording.tool_list?.exchange_id ?? null, transport: 'mcp' };
}

export function whyNoTools({ recording: { tool_list } }: Artifacts): string | undefined {
  if (!tool_list) return 'The store has no MCP endpoint.';
  return tool_list.failure ? 'The tools could not be listed.' : undefined;
}

function offersTools(what: string, capabilities: string[], info: Pick<RuleInfo, 'page' | 'since'>): AuditRule {
  const operations = OPERATIONS.filter(({ capability }) => capabilities.includes(capability));
  return {
    id: `${what}-tools`,
    title: `MCP offers every ${what} tool`,
    severity: 'error',
    explains: ['journey'],
    ...info,
    fix: `Offer ${operations.map(({ tool }) => `\`${tool}\``).join(', ')}, or take the capability out of the profile.`,
    check(audit): Result {
      const due = operations.filter(({ capability }) => audit.capabilities.has(capability));
      if (due.length === 0) return `The store has no ${what} capability.`;
      const listed = new Set(audit.recording.tool_list?.tools.map(({ name }) => name));
      const missing = due.map(({ tool }) => tool).filter((tool) => !listed.has(tool));
      return (
        whyNoTools(audit) ??
        (missing.length > 0 ? [inToolList(audit, `The MCP tool list lacks ${missing.join(', ')}.`)] : [])
      );
    },
  };
}

export const toolListRules: AuditRule[] = [
  {
    id: 'tools-listed',
    impact: 'blocks',
    title: 'The MCP endpoint lists its tools',
    severity: 'error',
    page: 'checkout-mcp',
    fix: 'Answer `tools/list`. `cartwright tools` shows the exchange.',
    check(audit) {
      const list = audit.recording.tool_list;
      if (!list) return 'The store has no MCP endpoint.';
      if (!list.failure) return [];
      const obstacle = obstacleAt(audit.recording, 'mcp', list);
      if (obstacle) return obstacle.reason;
      // January's examples call each operation as a method, with no list.
      const severity =
        versionHas(audit.version, 'operationsAsMethods') && list.failure.code === 'tool_not_found'
          ? 'warning'
          : 'error';
      return [{ ...inToolList(audit, list.failure.message, '$'), fix: list.failure.fix, severity }];
    },
  },
  offersTools('checkout', [CHECKOUT], { page: 'checkout-mcp' }),
  offersTools('cart', [CART], { page: 'cart', since: '2026-04-08' }),
  offersTools('catalog', [SEARCH, LOOKUP], { page: 'catalog', since: '2026-04-08' }),
  offersTools('booking', [BOOKING], { page: 'booking', since: '2026-09-24' }),
  {
    id: 'output-schema',
    title: 'Tools declare an output schema',
    severity: 'warning',
    since: '2026-04-08',
    page: 'overview',
    fix: "Give each of the protocol's tools an `outputSchema`.",
    check(audit) {
      const tools = (audit.recording.tool_list?.tools ?? []).map((tool, index) => ({
        tool,
        index,
        name: asString(tool.name) ?? '',
      }));
      return each(
        tools.filter(({ name }) => operationFor(name)?.tool === name),
        whyNoTools(audit) ?? "None of the protocol's tools is listed.",
        ({ tool, index, name }) =>
          !isObject(tool.outputSchema) &&
          inToolList(audit, `${clip(name, 80)} has no outputSchema.`, `$.tools[${index}].outputSchema`),
      );
    },
  },
];
