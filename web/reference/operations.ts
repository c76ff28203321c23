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
  credential: 'token' | 'sign_in' | undefined;
  parameters: JsonObject[];
  body: unknown;
  example: unknown;
  replies: { status: string; description: string; schema: unknown }[];
}

function contentOf(message: unknown): JsonObject {
  return asObject(Object.values(asObject(asObject(message).content))[0]);
}

function credentialFor(operation: JsonObject): Operation['credential'] {
  if (operation['x-signed-in-person']) return 'sign_in';
  return objectsIn(operation.security).length > 0 ? 'token' : undefined;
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
        credential: credentialFor(operation),
        parameters: objectsIn(operation.parameters),
        body: contentOf(operation.requestBody).schema,
        example: contentOf(operation.requestBody).example,
        replies: Object.entries(asObject(operation.responses)).map(([status, reply]) => ({
          status,
          description: asString(asObject(reply).description) ?? '',
          schema: contentOf(reply).schema,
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

/** In single quotes, which are left for each `$NAME`. */
function quoted(json: string): string {
  return `'${json.replaceAll("'", "'\\''").replace(/\$[A-Z_]+/g, `'"$&"'`)}'`;
}

/** Curl prints each frame as it comes. The key is the sample in RFC 6455. */
const UPGRADE = [
  '--http1.1 --no-buffer -o - -H "Connection: Upgrade" -H "Upgrade: websocket"',
  '-H "Sec-WebSocket-Version: 13" -H "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ=="',
];

/** A shell command that makes the request. What only the reader knows is a variable, such as `$ID`. */
export function commandFor(operation: Operation, document: JsonObject, origin: string): string {
  const { method, path, credential, body, example, replies } = operation;
  const url = origin + path.replace(/\{(\w+)\}/g, (_, name: string) => `$${name.toUpperCase()}`);
  const implied = method === (body ? 'POST' : 'GET');
  const lines = [
    `curl ${implied ? '' : `-X ${method} `}"${url}"`,
    ...(replies[0]?.status === '101' ? UPGRADE : []),
    credential === 'token' && '-H "Authorization: Bearer $CARTWRIGHT_TOKEN"',
    credential === 'sign_in' && '-b cookies.txt',
    body && `--json ${quoted(toJson(example ?? exampleBody(body, document)))}`,
  ];
  const signIn = [
    `curl "${origin}/api/auth/sign-in/email" -c cookies.txt -o /dev/null`,
    `--json ${quoted(toJson({ email: '$EMAIL', password: '$PASSWORD' }))}`,
  ];
  const commands = credential === 'sign_in' ? [signIn, lines] : [lines];
  return commands.map((command) => command.filter(Boolean).join(' \\\n  ')).join('\n');
}
