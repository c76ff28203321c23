import type { CallReply } from '../../workers/contract/call.ts';
import type { Held } from '../../workers/core/session/held.ts';
import { readMessages } from '../../workers/core/ucp/messages.ts';
import { type Journey, useStoreDraft } from './journey.ts';
import { filledIn, type Values } from './text-fields.tsx';

interface Draft {
  /** The checkout or booking that `sent` went to. */
  id: string;
  typed: Values;
  /** For the fields that a store takes and does not repeat. */
  sent: Values;
}

interface Details {
  values: Values;
  setValues: (values: Values) => void;
  /** Some field is not as the store has it. */
  isChanged: boolean;
  /** To call once the store has answered the `values` of this drawing. */
  onSent: (reply?: CallReply) => void;
}

/** A form for details that the store holds: what is `stored` there, under whatever has been typed since. */
export function useDetails(journey: Journey, { kind, id }: Held, stored: Values): Details {
  const [draft, setDraft] = useStoreDraft<Draft>(journey, `${kind} details`, { id, typed: {}, sent: {} });
  const known = filledIn(stored) ?? {};
  // What went to an earlier checkout, such as one that expired, is offered again where this one has nothing.
  const forThis = (kept: Draft): Draft => {
    const carried = Object.entries(kept.sent).filter(([name]) => !known[name]);
    return kept.id === id ? kept : { id, typed: { ...Object.fromEntries(carried), ...kept.typed }, sent: {} };
  };
  const { typed, sent } = forThis(draft);
  const atStore = { ...stored, ...sent, ...known };
  const values = { ...atStore, ...typed };
  const differing = (from: Values, to: Values): Values =>
    Object.fromEntries(Object.entries(from).filter(([name, value]) => value !== to[name]));

  return {
    values,
    setValues: (next) => setDraft({ id, sent, typed: { ...typed, ...differing(next, values) } }),
    isChanged: Object.entries(typed).some(([name, value]) => value.trim() !== (atStore[name] ?? '').trim()),
    onSent(reply) {
      const isDisputed = readMessages(reply?.payload).some(({ type, code }) => type === 'error' && code !== 'missing');
      setDraft((kept) => {
        const later = forThis(kept).typed;
        return { id, sent: values, typed: isDisputed ? later : differing(later, values) };
      });
    },
  };
}
