import { OpenAPIHono } from '@hono/zod-openapi';
import type { MiddlewareHandler } from 'hono';
import { z } from 'zod';
import { httpProblemSchema } from '../../contract/common.ts';
import type { Ability } from '../../contract/tokens.ts';
import { invalidInput } from '../../core/refusal.ts';
import { authorize } from './authorize.ts';
import type { ApiEnv } from './context.ts';
import { withoutUnsetFields } from './nulls.ts';

/** The routes of one resource. Input that does not fit a route's schemas is refused, naming each bad field. */
export function createRouter(): OpenAPIHono<ApiEnv> {
  return new OpenAPIHono<ApiEnv>({
    // A trailing slash names the same route.
    strict: false,
    defaultHook(result): undefined {
      if (!result.success) throw invalidInput(result.error);
    },
  });
}

/** Spread into a route: it then needs a token with this ability (any token, if none is named) or the UI's cookie. */
export function requires(ability?: Ability): {
  security: Record<string, string[]>[];
  middleware: MiddlewareHandler<ApiEnv>;
} {
  return { security: [{ token: ability ? [ability] : [] }], middleware: authorize(ability) };
}

type JsonContent<Schema> = { 'application/json': { schema: Schema } };

export function jsonBody<Schema extends z.ZodType>(
  schema: Schema,
): { required: true; content: JsonContent<z.ZodType<z.output<Schema>>> } {
  const generous = z.preprocess((body) => withoutUnsetFields(body, schema), schema);
  return { required: true, content: { 'application/json': { schema: generous } } };
}

export function jsonReply<Schema extends z.ZodType>(
  schema: Schema,
  description: string,
): { description: string; content: JsonContent<Schema> } {
  return { description, content: { 'application/json': { schema } } };
}

export const idParams = z.object({ id: z.string().max(128) });

/** Spread into a route's `responses`. */
export const refusals = {
  '4XX': {
    description: "The caller's mistake, named by `code` and `detail`.",
    content: { 'application/problem+json': { schema: httpProblemSchema } },
  },
} as const;
