import type { Tool } from '../../contract/tools.ts';
import { RequestError } from '../request-error.ts';
import { clip } from '../text.ts';
import { knownEffect, type ToolFacts } from '../ucp/effects.ts';
import { operationFor } from '../ucp/operations.ts';

export interface Permission {
  /** Only the built-in stores, where everything is allowed. */
  testStore?: boolean;
  allow_purchase?: boolean;
  allow_tools?: readonly string[];
}

export type Needs = NonNullable<Tool['needs']>;

/** What a list of tools says of one. A tool that we cannot know is taken to write. */
export function classifyTool(tool: ToolFacts): { effect: Tool['effect']; needs: Needs } {
  const effect = knownEffect(tool);
  if (effect === 'unknown') return { effect: 'write', needs: 'allow_tools' };
  return { effect, needs: effect === 'order' ? 'allow_purchase' : 'nothing' };
}

export function grants(permission: Permission, name: string, needs: Needs): boolean {
  if (needs === 'nothing' || permission.testStore || permission.allow_purchase) return true;
  return needs === 'allow_tools' && permission.allow_tools?.includes(name) === true;
}

/** The 409 for a call that lacks permission, or undefined when it may be sent. */
export function refusalToCall(tool: ToolFacts, permission: Permission): RequestError | undefined {
  const { needs } = classifyTool(tool);
  if (grants(permission, tool.name, needs)) return undefined;
  const name = clip(tool.name, 80);
  if (needs === 'allow_tools') {
    const detail = `Cartwright cannot know what "${name}" does, so it was not sent. If it places no order, name it in allow_tools (--allow-tool ${name}).`;
    return new RequestError(409, 'tool_not_allowed', detail);
  }
  const what = operationFor(tool.name) ? 'places a real order' : 'may place a real order';
  const detail = `"${name}" ${what}, so it was not sent. To go ahead, set allow_purchase (--allow-purchase).`;
  return new RequestError(409, 'purchase_not_allowed', detail);
}

export function guardCall(tool: ToolFacts, permission: Permission): void {
  const refusal = refusalToCall(tool, permission);
  if (refusal) throw refusal;
}

/** The permission whose lack an error reports, if it is one of the guard's. */
export function missingPermission(error: unknown): Needs | undefined {
  const code = error instanceof RequestError && error.data.code;
  if (code === 'tool_not_allowed') return 'allow_tools';
  return code === 'purchase_not_allowed' ? 'allow_purchase' : undefined;
}
