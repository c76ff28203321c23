import { FunctionExpressionType, JSONPathEnvironment, type JSONValue } from 'json-p3';
import { RE2JS } from 're2js';
import { withDoubles } from './json.ts';

const paths = new JSONPathEnvironment();

// The library's own would let a pattern backtrack without end on a store's text.
for (const name of ['match', 'search']) {
  paths.functionRegister.set(name, {
    argTypes: [FunctionExpressionType.ValueType, FunctionExpressionType.ValueType],
    returnType: FunctionExpressionType.LogicalType,
    call(text: unknown, pattern: unknown): boolean {
      if (typeof text !== 'string' || typeof pattern !== 'string') return false;
      try {
        const matcher = RE2JS.compile(pattern).matcher(text);
        return name === 'match' ? matcher.matches() : matcher.find();
      } catch {
        // RFC 9535 has a pattern that is not valid match nothing.
        return false;
      }
    },
  });
}

/** Why this is not a JSONPath (RFC 9535), if it is not. */
export function whyNotPath(path: string): string | undefined {
  try {
    return void paths.compile(path);
  } catch (error) {
    return `"${path}" is not a JSONPath: ${(error as Error).message}`;
  }
}

/** Where in a document a JSONPath matches. */
export function locate(path: string, document: unknown): (string | number)[][] {
  return paths
    .compile(path)
    .query(withDoubles(document) as JSONValue)
    .locations();
}
