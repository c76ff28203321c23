import type { Step } from './model-servers.ts';
import type { Say } from './model-wire-formats.ts';

export const VASE = 'glass-vase-small';
export const ROSES = 'red-roses-12-stems-paper';

export function taskFile(expect: string, task = 'Take one small glass vase to checkout') {
  return `tasks:\n  - task: ${task}\n    expect: ${expect}\n`;
}

/** A pretend model that takes the same steps in every trial. A step may read the id in the store's latest reply. */
export function eachTrial(...steps: (Say | ((id: string) => Say))[]): Step {
  return ({ json: { messages } }) => {
    const step = steps[Math.min(messages.filter(({ role }) => role === 'assistant').length, steps.length - 1)];
    const reply = messages.findLast(({ role }) => role === 'tool')?.content ?? '';
    return typeof step === 'function' ? step(/"id":"((?:chk|cart)_\w+)"/.exec(reply)?.[1]) : step;
  };
}
