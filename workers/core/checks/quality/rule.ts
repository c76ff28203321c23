import type { QualityFinding } from '../../../contract/tools.ts';
import type { JsonObject } from '../../json.ts';
import type { Budget } from '../../schema/budget.ts';
import { clip } from '../../text.ts';
import { type FieldNode, nameOf, pathOf, type SchemaNode } from './outline.ts';

export interface ListedTool {
  name: string;
  description: string;
  input_schema: unknown;
}

/** What the rules are told about one tool. */
export interface ToolFacts extends ListedTool {
  /** The input schema, or an empty object when there is none. */
  root: JsonObject;
  nodes: SchemaNode[];
  fields: FieldNode[];
  tokens: number;
  /** For the study of patterns. The whole list shares it. */
  budget: Budget;
}

/** Worded only if it is among the few that are shown. */
export type Flaw = () => Pick<QualityFinding, 'path' | 'message'>;

export interface Rule<Subject = ToolFacts> {
  id: string;
  severity: QualityFinding['severity'];
  /** The most that it takes off a score of 1. */
  weight: number;
  /** For the rubric: what it looks for, and why an agent cares. */
  summary: string;
  fix: string;
  /** How many places could have had the flaw. With this, the penalty grows with the share that do. */
  outOf?(subject: Subject): number;
  find(subject: Subject): Flaw[];
}

export function flaw(path: string, message: string): Flaw {
  return () => ({ path, message });
}

/** A flaw of one subschema. `predicate` goes after its name. */
export function flawAt(node: SchemaNode, predicate: string, ...keyword: string[]): Flaw {
  return () => ({ path: pathOf(node, ...keyword), message: `${nameOf(node)} ${predicate}.` });
}

export function quote(value: unknown): string {
  return clip(JSON.stringify(value) ?? 'nothing', 80);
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
