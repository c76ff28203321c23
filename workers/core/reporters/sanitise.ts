import type { html } from 'hono/html';

/** HTML or XML whose values have been escaped. */
export type Markup = ReturnType<typeof html>;

/** What XML cannot carry even when escaped, and what drives a terminal or reorders the text around it. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the purpose
const UNSAFE = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069\ufffe\uffff]|\p{Surrogate}/gu;

export function harmless(text: string): string {
  return withoutCommands(text.replaceAll('\r\n', '\n').replace(UNSAFE, '\ufffd'));
}

/** A CI runner obeys `::name::` at the start of a line, and `##[name]` anywhere, wherever the text came from. */
export function withoutCommands(text: string): string {
  return text.replace(/(?<!\S)::(?=[\w-]*[g-z])/gi, ': :').replace(/##(?=(vso)?\[)/gi, '# #');
}
