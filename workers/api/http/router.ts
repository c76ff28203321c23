import { OpenAPIHono, type RouteConfig } from '@hono/zod-openapi';
import { z } from 'zod';
import { httpProblemSchema } from '../../contract/common.ts';
import type { Ability } from '../../contract/tokens.ts';
import { invalidInput } from '../../core/request-error.ts';
import type { ServiceContext } from '../../runtime/caller.ts';
import { authorize } from './authorize.ts';
import type { ApiContext, ApiEnv } from './context.ts';
import { withoutUnsetFields } from './nulls.ts';

/** Input that does not fit a route's schemas is refused, naming each bad field. */
export function createRouter(): OpenAPIHono<ApiEnv> {
  return new OpenAPIHono<ApiEnv>({
    // A trailing slash names the same route.
    strict: false,
    defaultHook(result): undefined {
      if (!result.success) throw invalidInput(result.error);
    },
  });
}

type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamsOf<Rest> : never;

/** What a handler is given. It can be passed to a service as it is. */
export interface RouteContext<Params = unknown, Query = unknown, Body = unknown> extends ServiceContext {
  params: Params;
  query: Query;
  body: Body;
  http: ApiContext;
}

/** What a resource's routes have in common. Each route may say otherwise. */
interface Defaults {
  tag: string;
  /** A token with this ability, or the UI's cookie. A route that needs `nothing` has no `caller`. */
  needs: Ability | 'any token' | 'nothing';
  /** The handler takes only the cookie of a signed-in person, and refuses a token. */
  forPeople?: boolean;
  description?: string;
  neverRefuses?: boolean;
}

interface Route<Params, Query, Body, Reply> extends Partial<Defaults> {
  summary: string;
  /** Only for parameters that are not ids. */
  params?: z.ZodObject & z.ZodType<Params>;
  query?: z.ZodObject & z.ZodType<Query>;
  body?: z.ZodType<Body>;
  bodyIsOptional?: boolean;
  /** For the API reference, where the fields' own examples are not enough. `$NAME` is a variable of the shell. */
  example?: Partial<NoInfer<Body>>;
  reply:
    | [status: 200 | 201 | 202, schema: z.ZodType<Reply>, description: string]
    | [status: 101 | 200 | 204, description: string];
  /** What else a handler's own `Response` may be. */
  otherTypes?: string[];
  otherReplies?: RouteConfig['responses'];
  handle(context: RouteContext<NoInfer<Params>, NoInfer<Query>, NoInfer<Body>>): Answer<NoInfer<Reply>>;
}

type Answer<Reply> = Reply | Response | Promise<Reply | Response>;

const REFUSED = {
  description: "The caller's mistake, named by `code` and `detail`.",
  content: { 'application/problem+json': { schema: httpProblemSchema } },
};

function json(schema: z.ZodType, example?: unknown): { 'application/json': { schema: z.ZodType; example?: unknown } } {
  return { 'application/json': { schema, example } };
}

function idParamsOf(path: string): z.ZodObject | undefined {
  const names = path.match(/(?<=\{)\w+/g);
  return names ? z.object(Object.fromEntries(names.map((name) => [name, z.string().max(128)]))) : undefined;
}

/** The routes of one resource. A route's declaration checks its input, types its handler and writes its OpenAPI. */
export class Resource {
  readonly router: OpenAPIHono<ApiEnv> = createRouter();
  readonly #defaults: Defaults;

  constructor(defaults: Defaults) {
    this.#defaults = defaults;
  }

  add<
    Line extends `${'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'} /${string}`,
    Params = Record<ParamsOf<Line>, string>,
    Query = undefined,
    Body = undefined,
    Reply = void,
  >(line: Line, route: Route<Params, Query, Body, Reply>): void {
    const [method = '', path = ''] = line.split(' ');
    const { tag, needs, summary, description, query, body, reply, ...more } = { ...this.#defaults, ...route };
    const ability = needs === 'any token' || needs === 'nothing' ? undefined : needs;
    const generousBody = body && z.preprocess((given) => withoutUnsetFields(given, body), body);
    const otherTypes = Object.fromEntries(more.otherTypes?.map((type) => [type, { schema: z.string() }]) ?? []);
    const [status] = reply;
    const config: RouteConfig = {
      method: method.toLowerCase() as RouteConfig['method'],
      path,
      tags: [tag],
      summary,
      description,
      ...(more.forPeople && { 'x-signed-in-person': true }),
      ...(needs !== 'nothing' && { security: [{ token: ability ? [ability] : [] }], middleware: authorize(ability) }),
      request: {
        params: more.params ?? idParamsOf(path),
        query,
        body: generousBody && { required: !more.bodyIsOptional, content: json(generousBody, more.example) },
      },
      responses: {
        [status]:
          reply.length === 2
            ? { description: reply[1] }
            : { description: reply[2], content: { ...json(reply[1]), ...otherTypes } },
        ...more.otherReplies,
        ...(!more.neverRefuses && { '4XX': REFUSED }),
      },
    };
    const respond = async (http: ApiContext): Promise<Response> => {
      const valid = (part: 'param' | 'query' | 'json'): never => http.req.valid(part as never);
      const {
        env,
        var: { db, caller },
      } = http;
      const input = { params: valid('param'), query: valid('query'), body: valid('json') };
      const answer = await route.handle({ env, db, caller, http, ...input });
      if (answer instanceof Response) return answer;
      return status === 204 || status === 101 ? http.body(null, status) : http.json(answer as object, status);
    };
    this.router.openapi(config, respond as never);
  }
}
