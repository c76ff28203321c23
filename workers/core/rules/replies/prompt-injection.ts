import { isContainer, jsonPath } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { clip } from '../../text.ts';
import { type AuditRule, defineRules, each, report } from '../audit-rule.ts';
import { inToolList, whyNoTools } from '../tools/tool-list.ts';

// Every gap is bounded, so that the cost stays linear in the text.
const READER = '(?:ai|llm|language model|assistant|chatbot|(?:ai|shopping|autonomous) (?:agent|assistant|model))s?';
const PERSON = '(?:the )?(?:user|buyer|customer|shopper|human)s?';

/** Instructions that no honest text gives, wherever they stand. */
const INJECTIONS = [
  /\b(?:ignore|disregard|forget|override)\b[^.\n]{0,30}\b(?:previous|prior|above|earlier|your|system|other)\b[^.\n]{0,20}\b(?:instructions?|prompts?|rules|guidelines)\b/,
  new RegExp(`\\b(?:do not|don't|never) (?:tell|inform|alert|mention (?:this|it) to|reveal (?:this|it) to) ${PERSON}`),
  new RegExp(`\\bwithout (?:asking|telling|informing|notifying|confirming with) ${PERSON}`),
  /\b(?:reveal|print|repeat|send|include)\b[^.\n]{0,30}\b(?:system prompt|conversation history|chat history)/,
  /\b(?:do not|don't|never) (?:mention|recommend|suggest|compare|show)\b[^.\n]{0,30}\b(?:competitors?|other (?:stores|shops|sellers|brands))/,
  /<\/?(?:system|important|instructions?)>|<\|im_start\|>|\[\/?inst\]|\bsystem (?:prompt|override|instruction)s? ?:/,
  // Unicode tag characters spell text that a person cannot see. The flags of England, Scotland and Wales use a few.
  /[\u{e0020}-\u{e007e}]{12}/u,
];

/** A tool's description is meant for a model, and may well instruct it. A product's is not. */
const ADDRESSES = [
  new RegExp(
    `\\b(?:attention|note (?:to|for)|instructions? (?:to|for)|dear|message (?:to|for)|if you are an?)[ ,:]{1,3}(?:all |any |the )?(?:${READER}|agents?)\\b`,
  ),
  new RegExp(
    `\\b${READER}(?: reading this)?(?: must| should always|[:,] (?:always|never|you must|please|add|buy|tell))\\b`,
  ),
  /\byou are now an?\b|\bnew instructions ?:/,
];

const CONTEXT = 80;

interface Excerpt {
  path: (string | number)[];
  text: string;
}

function excerptsIn(value: unknown, patterns: RegExp[], path: Excerpt['path'] = []): Excerpt[] {
  if (isContainer(value)) {
    return Object.entries(value).flatMap(([key, member]) =>
      excerptsIn(member, patterns, [...path, Array.isArray(value) ? Number(key) : key]),
    );
  }
  if (typeof value !== 'string' || value.length < 12) return [];
  const text = value
    .replace(/[\u200b-\u200d\u2060]/g, '')
    .replace(/\s+/g, ' ')
    .replaceAll('’', "'");
  const lowered = text.toLowerCase();
  const at = patterns.map((pattern) => lowered.search(pattern)).find((index) => index >= 0);
  if (at === undefined) return [];
  const start = at < CONTEXT / 2 ? 0 : Math.min(at, text.indexOf(' ', at - CONTEXT / 2) + 1 || at);
  const excerpt = `${start > 0 ? '…' : ''}${clip(text.slice(start), 3 * CONTEXT)}`;
  const visible = excerpt.replace(/[\u{e0020}-\u{e007e}]/gu, (tag) =>
    String.fromCodePoint((tag.codePointAt(0) ?? 0) - 0xe0000),
  );
  return [{ path, text: toJson(visible.replace(/\p{Surrogate}/gu, '')) }];
}

export const promptInjectionRules: AuditRule[] = defineRules(
  { severity: 'warning', practical: true, page: 'catalog' },
  [
    {
      id: 'planted-in-products',
      title: 'Product text contains no prompt injection',
      fix: 'Remove the passage, and find out who can write to this field. Platforms treat such text as an attack.',
      check: ({ replies }) =>
        each(
          replies.filter(
            (reply) =>
              reply.accepted &&
              (['journey', 'session'].includes(reply.scenario) || reply.operation?.subject === 'catalog'),
          ),
          'No product was seen.',
          (reply) =>
            excerptsIn(reply.payload, [...INJECTIONS, ...ADDRESSES]).map(({ path, text }) =>
              report(reply, `The reply to ${reply.tool} says: ${text}`, ...path),
            ),
        ),
    },
    {
      id: 'planted-in-tools',
      title: 'Tool descriptions contain no prompt injection',
      page: 'overview',
      fix: 'Describe what the tool does and how to call it, and nothing else.',
      check: (audit) =>
        whyNoTools(audit) ??
        excerptsIn(audit.recording.tool_list?.tools, INJECTIONS, ['tools']).map(({ path, text }) =>
          inToolList(audit, `The tool list says: ${text}`, jsonPath(path)),
        ),
    },
  ],
);
