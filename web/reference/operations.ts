import { asObject, asString, type JsonObject, objectsIn } from '../../workers/core/json.ts';
import { toJson } from '../../workers/core/json-text.ts';
import { shapeOf } from '../tools/shape.ts';
import { starterFor } from '../tools/starter.ts';

export interface Operation {
  method: string;
  path: string;
  tag: string;
  summary: string;
  description: string;
  needsToken: boolean;
  parameters: JsonObject[];
  body: unknown;
  replies: { status: string; description: string; schema: unknown }[];
}

function schemaIn(message: unknown): unknown {
  return asObject(Object.values(asObject(asObject(message).content))[0]).schema;
}

/** The routes of an OpenAPI document, in its order. */
export function operationsOf(document: JsonObject): Operation[] {
  const base = asString(objectsIn(document.servers)[0]?.url)?.replace(/^https?:\/\/[^/]+|\/$/g, '') ?? '';
  return Object.entries(asObject(document.paths)).flatMap(([path, methods]) =>
    Object.entries(asObject(methods)).map(([method, value]) => {
      const operation = asObject(value);
      return {
        method: method.toUpperCase(),
        path: base + path,
        tag: String((operation.tags as string[] | undefined)?.[0] ?? 'Other'),
        summary: asString(operation.summary) ?? '',
        description: asString(operation.description) ?? '',
        needsToken: objectsIn(operation.security).length > 0,
        parameters: objectsIn(operation.parameters),
        body: schemaIn(operation.requestBody),
        replies: Object.entries(asObject(operation.responses)).map(([status, reply]) => ({
          status,
          description: asString(asObject(reply).description) ?? '',
          schema: schemaIn(reply),
        })),
      };
    }),
  );
}

/** Parameters as one object's schema, so that they are drawn as a body is. */
export function parametersSchema({ parameters }: Operation): JsonObject {
  return {
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  };
}

function exampleBody(schema: unknown, document: JsonObject): JsonObject {
  const entries = shapeOf(schema, document).members.flatMap(({ name, schema: inner, required }) => {
    const { example } = asObject(inner);
    return required || example !== undefined ? [[name, example ?? starterFor(inner, document) ?? '…']] : [];
  });
  return Object.fromEntries(entries);
}

export function curlFor(operation: Operation, document: JsonObject): string {
  const { method, path, needsToken, body } = operation;
  const implied = method === (body ? 'POST' : 'GET');
  const lines = [
    `curl ${implied ? '' : `-X ${method} `}"${location.origin}${path.replace(/\{(\w+)\}/g, (_, name: string) => `$${name.toUpperCase()}`)}"`,
    needsToken && '-H "Authorization: Bearer $CARTWRIGHT_TOKEN"',
    body && `--json '${toJson(exampleBody(body, document))}'`,
  ];
  return lines.filter(Boolean).join(' \\\n  ');
}
