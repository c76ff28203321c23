import { type Artifacts, ofKind, type Reply } from './artifacts.ts';

const known = new WeakMap<Artifacts, Map<Reply, Reply>>();

/** The reply that last showed this cart or checkout before the call was made. */
export function replyBefore(audit: Artifacts, reply: Reply): Reply | undefined {
  const earlier = known.get(audit) ?? linkReplies(audit);
  known.set(audit, earlier);
  return earlier.get(reply);
}

function linkReplies(audit: Artifacts): Map<Reply, Reply> {
  const begun = new Map(audit.recording.calls.map(({ exchange_id }, index) => [exchange_id, index]));
  const place = ({ exchange_id }: Reply): number => begun.get(exchange_id) ?? 0;
  const showing = new Set(ofKind(audit, 'cart', 'checkout'));
  const latest = new Map<string, Reply>();
  const earlier = new Map<Reply, Reply>();
  for (const reply of audit.replies.toSorted((one, other) => place(one) - place(other))) {
    const key = `${reply.transport} ${reply.operation?.subject} ${reply.arguments.id ?? reply.resource.id}`;
    const last = latest.get(key);
    if (last && 'id' in reply.arguments) earlier.set(reply, last);
    // A retry shows the state as it once was.
    if (showing.has(reply) && reply.variation !== 'reused_key') latest.set(key, reply);
  }
  return earlier;
}
