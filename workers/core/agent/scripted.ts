import { errandFor } from '../shopper/errand.ts';
import type { Errand, Market, Reply } from '../shopper/journey.ts';
import { nextMove } from '../shopper/shopper.ts';
import { estimateTokens } from '../tokens.ts';
import { type Agent, callId, type Entry, type Turn, type TurnRequest } from './conversation.ts';

interface Setting {
  /** Orders need no approval: it is a test store, or the run has leave. */
  mayOrder: boolean;
  /** Fixed for the run, since a stay's dates are worked out from it again at each step. */
  startedAt: number;
}

const SAYS_PAY = /\bpay\b|\bplace (?:the|an|my) order\b/i;
const GOES_ON =
  /^\W*(?:(?:now|ok|okay|yes|please|then)\W+){0,3}(?:(pay|place the order|(?:buy|book|order) (?:it|them))|go on|continue)\b/i;

/** The scripted shopper behind the `Agent` interface. It reads no prompt and uses no tokens. */
export function scriptedAgent(market: Market, setting: Setting): Agent {
  async function takeTurn({ entries, number }: TurnRequest): Promise<Turn> {
    const { errand, replies } = currentErrand(entries, setting);
    const move = nextMove(errand, market, replies);
    const calls = 'tool' in move ? [{ id: callId(number, 0), tool: move.tool, arguments: move.arguments }] : [];
    const text = 'ending' in move ? `${move.say} (This is a script, not a model.)` : move.say;
    return {
      kind: 'answered',
      text,
      calls,
      memory: null,
      tokens: { input: 0, output: 0 },
      estimated: false,
      exchanges: [],
    };
  }
  return { toolTokens: estimateTokens(market.tools), takeTurn };
}

/** A follow-up such as "pay" or "go on" continues the last errand. Any other starts a new one. */
function currentErrand(
  entries: readonly Entry[],
  { mayOrder, startedAt }: Setting,
): { errand: Errand; replies: Reply[] } {
  let errand = errandFor('', startedAt);
  let results: Extract<Entry, { role: 'tool' }>[] = [];
  for (const [index, entry] of entries.entries()) {
    if (entry.role === 'tool') results.push(entry);
    if (entry.role !== 'user') continue;
    const goesOn = index > 0 ? GOES_ON.exec(entry.text) : null;
    if (goesOn) {
      errand = { ...errand, order: errand.order || goesOn[1] !== undefined };
      results = results.filter(({ error }) => error?.code !== 'purchase_declined');
    } else {
      const asked = errandFor(entry.text, startedAt);
      // It has only a test token, so "buy" alone is no reason to ask a person about a real order.
      errand = { ...asked, order: asked.order && (mayOrder || SAYS_PAY.test(entry.text)) };
      results = [];
    }
  }
  return { errand, replies: results.map(({ reply }) => reply ?? { ok: false, payload: null }) };
}
