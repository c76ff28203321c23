import { eventsOf, type Format, type Say } from './model-wire-formats.ts';
import { type SeenRequest, startServer } from './server.ts';

type Answer = Say | Response;
/** One answer, or a function that reads the request to choose it. */
export type Step = Answer | ((request: SeenRequest) => Answer | Promise<Answer>);

const PATHS: [RegExp, Format][] = [
  [/\/chat\/completions$/, 'chat'],
  [/\/responses$/, 'responses'],
  [/\/messages$/, 'anthropic'],
  [/:streamGenerateContent$/, 'gemini'],
  [/\/run\//, 'workersAi'],
];

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;

/** A pretend model that streams in whichever provider's format the request's path belongs to. */
export async function startModelServer() {
  let steps: Step[] = [];
  const server = await startServer(async (request, response) => {
    const format = PATHS.find(([path]) => path.test(request.path))?.[1];
    const step = steps.length > 1 ? steps.shift() : steps[0];
    if (!format || !step) return new Response('Not found', { status: 404 });
    const answer = typeof step === 'function' ? await step(request) : step;
    if (answer instanceof Response) return answer.clone();
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of eventsOf(format, answer)) response.write(event);
    return response.end();
  });
  return {
    ...server,
    /** The `model` of a run. */
    choice: { provider: 'openai-compatible', name: 'pretend', base_url: `${server.origin}/v1` },
    /** Forgets the requests so far. Each coming one gets the next step, and the last step repeats. */
    will(...next: Step[]) {
      steps = next;
      server.requests.length = 0;
    },
  };
}

export function calling(name: string, args: unknown = {}): Say {
  return { calls: [{ name, arguments: args }] };
}

/** What a Chat Completions request shows the model of its latest call. */
export function lastToolResult(request: SeenRequest): string {
  return request.json.messages.findLast(({ role }: { role: string }) => role === 'tool').content;
}

export function httpError(status: number, body: unknown, headers: Record<string, string> = {}): Response {
  return Response.json(body, { status, headers: { 'retry-after': '0', ...headers } });
}
