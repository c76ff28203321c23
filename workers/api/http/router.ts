import { OpenAPIHono } from '@hono/zod-openapi';
import type { MiddlewareHandler } from 'hono';
import { z } from 'zod';
import { type HttpProblem, httpProblemSchema } from '../../contract/common.ts';
import type { Ability } from '../../contract/tokens.ts';
import { Refusal } from '../../core/refusal.ts';
import { clip } from '../../core/text.ts';
import { authorize } from './authorize.ts';
import type { ApiEnv } from './context.ts';

const MAX_ERRORS_LISTED = 20;

/** The routes of one resource. Input that does not fit a route's schemas is refused, naming each bad field. */
export function createRouter(): OpenAPIHono<ApiEnv> {
  return new OpenAPIHono<ApiEnv>({
    defaultHook(result): undefined {
      if (result.success) return;
      const errors = result.error.issues.flatMap(describeIssue).slice(0, MAX_ERRORS_LISTED);
      const detail = errors.map(({ field, message }) => `${field}: ${message}`).join('; ');
      throw new Refusal(400, 'invalid_request', detail, { errors });
    },
  });
}

function describeIssue(issue: z.core.$ZodIssue): NonNullable<HttpProblem['errors']> {
  const field = (...more: string[]): string => clip([...issue.path.map(String), ...more].join('.')) || 'body';
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => ({ field: field(key), message: 'Unknown field' }));
  const cause = issue.code === 'invalid_key' ? issue.issues[0] : undefined;
  return [{ field: field(), message: (cause ?? issue).message }];
}

/** Spread into a route: it then needs a token with this ability (any token, if none is named) or the UI's cookie. */
export function requires(ability?: Ability): {
  security: Record<string, string[]>[];
  middleware: MiddlewareHandler<ApiEnv>;
} {
  return { security: [{ token: ability ? [ability] : [] }], middleware: authorize(ability) };
}

type JsonContent<Schema> = { 'application/json': { schema: Schema } };

export function jsonBody<Schema extends z.ZodType>(schema: Schema): { required: true; content: JsonContent<Schema> } {
  return { required: true, content: { 'application/json': { schema } } };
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
