import type { Grade } from '../contract/common.ts';
import type { Monitor } from '../contract/monitors.ts';

// Each has a contrast of at least 4.5 with white.
const GREY = '#57606a';
const RED = '#cf222e';
const GRADE_COLOURS: Record<Grade, string> = { A: '#1a7f37', B: '#4d7c0f', C: '#9a6700', D: '#bc4c00', F: RED };
const LABEL = 'UCP';
const PADDING = 7;

function verdict({
  state,
  grade,
  paused,
}: Pick<Monitor, 'state' | 'grade' | 'paused'>): [text: string, colour: string] {
  if (paused) return ['paused', GREY];
  if (state === 'down') return ['down', RED];
  if (grade) return [`up · grade ${grade}`, GRADE_COLOURS[grade]];
  return [state === 'up' ? 'inconclusive' : 'pending', GREY];
}

/** `textLength` fits the words to their box, whatever font the reader has. */
function caption(text: string, left: number, width: number): string {
  return `<text x="${left + PADDING}" y="14" textLength="${width - 2 * PADDING}">${text}</text>`;
}

/** Holds only our own words, so nothing in it needs escaping. */
export function badgeSvg(monitor: Pick<Monitor, 'state' | 'grade' | 'paused'>): string {
  const [text, colour] = verdict(monitor);
  const left = 23 + 2 * PADDING;
  const right = Math.round(text.length * (text.includes(' ') ? 5.8 : 6.8)) + 2 * PADDING;
  const title = `${LABEL}: ${text}`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${left + right}" height="20" role="img" aria-label="${title}">`,
    `<title>${title}</title>`,
    `<clipPath id="round"><rect width="${left + right}" height="20" rx="3"/></clipPath>`,
    `<g clip-path="url(#round)"><rect width="${left}" height="20" fill="#424a53"/>`,
    `<rect x="${left}" width="${right}" height="20" fill="${colour}"/></g>`,
    '<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">',
    `${caption(LABEL, 0, left)}${caption(text, left, right)}</g></svg>`,
  ].join('');
}
