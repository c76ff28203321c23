import type { CallInput } from '../workers/contract/call.ts';
import { missingPermission } from '../workers/core/client/permission.ts';
import { addressOf } from '../workers/core/inspect/connect.ts';
import { printable } from './output/style.ts';

/** Makes a call. If it lacks permission and a person is at the terminal, asks them, and makes it with their answer. */
export async function askingPermission<Reply>(
  input: CallInput,
  call: (input: CallInput) => Promise<Reply>,
): Promise<Reply> {
  try {
    return await call(input);
  } catch (error) {
    const needs = missingPermission(error);
    if (!needs || !process.stdin.isTTY || !process.stderr.isTTY || process.env.CI) throw error;
    const subject = printable(`${input.tool} at ${addressOf(input).host}`);
    const isOrder = needs === 'allow_purchase';
    const warning = isOrder
      ? `${subject} may place a real order.`
      : `Cartwright cannot know what ${subject} does. It could place an order.`;
    if (!(await confirm(`${warning} Send it? [y/N] `))) throw error;
    return call({ ...input, ...(isOrder ? { allow_purchase: true } : { allow_tools: [input.tool] }) });
  }
}

/** Ctrl-C, Ctrl-D and the end of input are a no. */
async function confirm(question: string): Promise<boolean> {
  if (process.stdin.readableEnded) return false;
  const { createInterface } = await import('node:readline/promises');
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => lines.once('close', () => resolve('')));
  const answer = await Promise.race([lines.question(question).catch(() => ''), closed]);
  lines.close();
  return /^y(es)?$/i.test(answer.trim());
}
