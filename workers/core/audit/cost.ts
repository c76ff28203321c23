import type { Cost } from '../../contract/audits.ts';
import type { Recording } from '../scenarios/recording.ts';
import { estimateTokens, heaviestFields, TOKEN_METHOD } from '../tokens.ts';

/** What a model would read on the journey: the tool list once, and each reply. Probes are no part of that. */
export function costOf({ calls, tool_list, journey }: Recording): Cost {
  const passes = (wanted: string): number =>
    journey.filter(({ transport, status }) => transport === wanted && status === 'pass').length;
  const transport = passes('rest') > passes('mcp') ? 'rest' : 'mcp';
  const read = new Map<string, unknown[]>();
  if (tool_list?.tools.length) {
    const shown = tool_list.tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
    read.set('tools/list', [{ tools: shown }]);
  }
  for (const call of calls) {
    const isRead = call.scenario === 'session' || (call.scenario === 'journey' && call.transport === transport);
    if (!isRead || call.payload === null) continue;
    read.set(call.tool, [...(read.get(call.tool) ?? []), call.payload]);
  }
  const tools = [...read].map(([name, payloads]) => {
    const weights = payloads.map(estimateTokens);
    const heaviest = payloads[weights.indexOf(Math.max(...weights))];
    return {
      name,
      calls: payloads.length,
      tokens: weights.reduce((sum, each) => sum + each),
      heaviest_fields: heaviestFields(heaviest, 3),
    };
  });
  return { tokens: tools.reduce((sum, { tokens }) => sum + tokens, 0), method: TOKEN_METHOD, tools };
}
