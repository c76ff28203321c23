import type { Fault } from '../faults/fault.ts';
import type { Json } from '../kit/merchant.ts';
import { all, at, defect, onArguments } from './defect.ts';

/** Answers in place of REST's 400. */
function onBadRequest(answer: (error: Json, isJson: boolean) => Response | undefined): Pick<Fault, 'http'> {
  return {
    async http(request, next, { area }): Promise<Response> {
      if (area !== 'rest') return next();
      const body = request.clone().json();
      const isJson = await body.then(Boolean, () => false);
      const response = await next();
      const error = response.status === 400 ? ((await response.clone().json()) as Json) : undefined;
      return (error?.code === 'invalid_request' && answer(error, isJson)) || response;
    },
  };
}

export const errorDefects: Fault[] = [
  defect(
    'error-shape',
    "Bad input gets the framework's own error",
    onBadRequest(({ content }) => Response.json({ detail: [{ loc: ['body'], msg: content }] }, { status: 422 })),
  ),
  defect(
    'error-internals',
    'Errors come with a stack trace',
    onBadRequest((error) =>
      Response.json({ ...error, stack: 'Error\n    at parse (/srv/shop/lib/input.js:41:9)' }, { status: 400 }),
    ),
  ),
  defect(
    'malformed-json',
    'Malformed JSON crashes REST',
    onBadRequest((_error, isJson) => (isJson ? undefined : new Response('Internal Server Error', { status: 500 }))),
  ),
  defect(
    'required-member',
    'A line with no item gets the best seller',
    onArguments(/^create_checkout$/, (args) => {
      for (const line of all(args, 'checkout', 'line_items')) line.item ??= { id: 'chocolate-truffles-standard' };
    }),
  ),
  defect('output-matches', 'An output schema says that totals are an object', {
    tools(tools) {
      for (const { outputSchema } of tools) at(outputSchema, 'properties', 'totals').type = 'object';
      return tools;
    },
  }),
];
