import { ALIAS } from '../../http/cart-secrets.ts';
import { MASK } from '../../http/secrets.ts';
import { asObject, isContainer, isObject, jsonPath, tryParse } from '../../json.ts';
import { validateArguments } from '../../schema/validate.ts';
import { clip } from '../../text.ts';
import type { Reply } from '../artifacts.ts';
import { type AuditRule, each, report } from '../audit-rule.ts';
import { lookupProbe } from '../catalog/lookup.ts';
import { unknownIdsProbe } from '../errors/errors.ts';
import { whyNoTools } from './tool-list.ts';

/** The result as it was on the wire, since a client validates that, wrapper and all. */
function resultOf({ exchange }: Reply): unknown {
  const body = exchange?.response?.body ?? '';
  const texts = /^\s*\{/.test(body) ? [body] : (body.match(/(?<=^data:).*/gm) ?? []);
  return texts.map((text) => asObject(tryParse(text)).result).find(isObject);
}

/** Where the recording has a stand-in for a secret, which need not fit. */
function maskedPaths(value: unknown, path: (string | number)[] = []): string[] {
  if (typeof value === 'string') return value.includes(MASK) || value.search(ALIAS) >= 0 ? [jsonPath(path)] : [];
  if (!isContainer(value)) return [];
  return Object.entries(value).flatMap(([key, member]) =>
    maskedPaths(member, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

export const outputRule: AuditRule = {
  id: 'output-matches',
  title: "Replies fit their tool's own `outputSchema`",
  severity: 'error',
  impact: 'blocks',
  practical: true,
  page: 'checkout-mcp',
  fix: 'Make `outputSchema` allow all that the tool can answer, a business error included. MCP clients that validate, as the official SDKs do, throw the reply away.',
  needs: [unknownIdsProbe, lookupProbe],
  check(audit) {
    const schemas = new Map(audit.recording.tool_list?.tools.map(({ name, outputSchema }) => [name, outputSchema]));
    const results = audit.replies
      .filter(({ transport, tool }) => transport === 'mcp' && isObject(schemas.get(tool)))
      .map((reply) => ({ reply, result: asObject(resultOf(reply)) }))
      .filter(({ result }) => result.isError !== true && isObject(result.structuredContent));
    return each(results, whyNoTools(audit) ?? 'No tool with an outputSchema answered.', ({ reply, result }) => {
      const errors = validateArguments(schemas.get(reply.tool), result.structuredContent);
      const masked = errors.length > 0 ? maskedPaths(result.structuredContent) : [];
      const error = errors.find(({ path }) => !masked.includes(path));
      if (!error) return undefined;
      const message = `By the outputSchema of ${reply.tool}, ${clip(`${error.path} ${error.message}`, 250)}.`;
      // Only clients that validate are stopped, and a failure was no purchase anyway.
      const harm = reply.accepted ? { partial: true as const } : { impact: 'conformance' as const };
      return { ...report(reply, message), path: error.path, ...harm };
    });
  },
};
