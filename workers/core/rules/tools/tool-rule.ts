import type { JsonObject } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import type { Budget } from '../../schema/budget.ts';
import { clip } from '../../text.ts';
import type { Violation } from '../rule.ts';
import { type FieldNode, nameOf, pathOf, type SchemaNode } from './outline.ts';

export interface ToolDefinition {
  name: string;
  description: string;
  input_schema: unknown;
}

/** What the rules are told about one tool. */
export interface ToolOutline extends ToolDefinition {
  /** The input schema, or an empty object when there is none. */
  root: JsonObject;
  nodes: SchemaNode[];
  fields: FieldNode[];
  tokens: number;
  /** For the study of patterns. The whole list shares it. */
  budget: Budget;
}

export function reportOn(path: string, message: string): Violation {
  return { path, message };
}

/** `predicate` goes after the subschema's name. It is worded only if it is among the few that are shown. */
export function reportAt(node: SchemaNode, predicate: string, ...keyword: string[]): Violation {
  return {
    get path(): string {
      return pathOf(node, ...keyword);
    },
    get message(): string {
      return `${nameOf(node)} ${predicate}.`;
    },
  };
}

export function quote(value: unknown): string {
  return clip(toJson(value) ?? 'nothing', 80);
}

/** The words of `lineItemId` or `line_item_id`, in lower case. */
export function wordsOf(name: string): string[] {
  return name
    .slice(-200)
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^\p{L}\d]+/u)
    .filter(Boolean);
}
