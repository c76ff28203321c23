import { compile, type JSONValue } from 'json-p3';
import { withDoubles } from './json.ts';

/** Why this is not a JSONPath (RFC 9535), if it is not. */
export function whyNotPath(path: string): string | undefined {
  try {
    return void compile(path);
  } catch (error) {
    return `"${path}" is not a JSONPath: ${(error as Error).message}`;
  }
}

/** Where in a document a JSONPath matches. */
export function locate(path: string, document: unknown): (string | number)[][] {
  return compile(path)
    .query(withDoubles(document) as JSONValue)
    .locations();
}
