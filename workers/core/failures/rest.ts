import { defineFailures } from './define.ts';
import { BUSINESS_OUTCOME, HTTP_CASES, OUTCOME_UNKNOWN, UNAUTHORIZED } from './request-errors.ts';

const { bad_gateway, unavailable, gateway_timeout, rate_limited, conflict } = HTTP_CASES;

export const restFailure = defineFailures('rest', {
  path_not_found: {
    message: 'The REST endpoint has no such path.',
    fix: "Serve the operation's path under the profile's `endpoint`, or stop declaring its capability. Check that the endpoint includes any prefix, such as `/api/ucp`.",
    cases: {
      unknown_id: {
        message: 'The store knows nothing by that id, or does not serve the path.',
        fix: 'Use an id from a recent reply of this store. If the id is right, check the route, and that it takes URL-encoded ids.',
      },
      no_route: {
        message: 'UCP gives this tool no REST route.',
        fix: 'Check its name against the tool list (`cartwright tools`). A tool that the store itself defines can be called only over MCP.',
      },
    },
  },
  server_error: {
    message: 'The store failed while handling the request.',
    fix: "Look for the exception in the store's logs, by the request's `Request-Id`.",
    cases: { bad_gateway, unavailable, gateway_timeout },
  },
  unauthorized: UNAUTHORIZED,
  invalid_arguments: {
    message: 'The store rejected the request.',
    fix: 'Change what the store names. If the store is yours, accept whatever the schema allows, and ask for anything more with `messages`.',
    cases: {
      no_id: {
        message: "This operation's path needs an `id`, so nothing was sent.",
        fix: 'Give the id from an earlier reply as the `id` argument.',
      },
    },
  },
  business_outcome: BUSINESS_OUTCOME,
  http_error: {
    message: 'The REST endpoint answered with an HTTP error.',
    fix: "Check the store's logs for this request, and that the route takes this method and `application/json`.",
    cases: {
      rate_limited,
      conflict,
      declined: {
        message: 'The store declined the payment.',
        fix: 'Pay with another instrument. Since 2026-04-08 a store should report a decline with 200 and a `payment_failed` message.',
      },
      not_json: {
        message: 'The REST endpoint did not answer with JSON.',
        fix: 'Answer with a JSON object. A web page here often means that a catch-all route or a login page took the request.',
      },
    },
  },
  outcome_unknown: OUTCOME_UNKNOWN,
});
