import { defineFailures } from './define.ts';
import { BUSINESS_OUTCOME, HTTP_CASES, OUTCOME_UNKNOWN, UNAUTHORIZED } from './request-errors.ts';

export const mcpFailure = defineFailures('mcp', {
  tool_not_found: {
    message: 'The MCP server has no such tool.',
    fix: 'List the tools and use one of their names. If the store should offer this one, register it on the MCP server.',
    cases: {
      listed: {
        message: 'The MCP server lists this tool, yet says that it does not exist.',
        fix: "Suspect negotiation first: some stores hide a tool unless the agent's profile names its exact capability and version. Otherwise give the listed tool a handler.",
      },
      no_list: {
        message: 'The MCP server does not answer `tools/list`.',
        fix: 'Implement `tools/list` and `tools/call`. Agents cannot find operations that are offered only as JSON-RPC methods.',
      },
    },
  },
  unauthorized: UNAUTHORIZED,
  internal_error: {
    message: 'The MCP server failed while handling the request.',
    fix: "Look for the exception in the store's logs. Report business outcomes, such as no stock, as a result with `messages`.",
  },
  invalid_arguments: {
    message: 'The store rejected the arguments.',
    fix: "Make the arguments fit the tool's `inputSchema`. If they already do, the schema must declare what the store demands.",
  },
  business_outcome: BUSINESS_OUTCOME,
  http_error: {
    message: 'The MCP endpoint answered with an HTTP error.',
    fix: "Check the store's logs for this request, and that the endpoint takes JSON-RPC by POST (Streamable HTTP).",
    cases: {
      ...HTTP_CASES,
      no_route: {
        message: 'Nothing takes MCP requests at this address.',
        fix: 'Point the endpoint at the route that takes JSON-RPC by POST. The older HTTP+SSE transport, opened with GET, is not part of UCP.',
      },
    },
  },
  invalid_jsonrpc: {
    message: 'The MCP endpoint did not answer with a JSON-RPC response.',
    fix: "Answer with `jsonrpc`, the request's `id`, and `result` or `error`, as JSON or as an event stream. Check that the endpoint is not a web page.",
    cases: {
      not_a_list: {
        message: 'The result of `tools/list` has no `tools` array.',
        fix: 'Answer `tools/list` with `{"tools": […]}`.',
      },
    },
  },
  tool_error: {
    message: 'The tool reported an error.',
    fix: 'Act on what the store said. If the store is yours, put business errors in `messages` with a `code` and a `severity`, which an agent can act on.',
    cases: {
      input_required: {
        message: 'The tool asked for more input through MCP, which Cartwright did not offer to give.',
        fix: 'Ask for what is missing with `messages`, or hand over with `requires_escalation` and a `continue_url`.',
      },
    },
  },
  outcome_unknown: OUTCOME_UNKNOWN,
});
