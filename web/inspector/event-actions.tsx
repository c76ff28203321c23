import type { VNode } from 'preact';
import type { EventOf, TimelineEvent } from '../../workers/contract/timeline.ts';
import { MASK } from '../../workers/core/http/secrets.ts';
import { toJson } from '../../workers/core/json-text.ts';
import { asError } from '../lib/api.ts';
import { useAction } from '../lib/async.ts';
import { href } from '../lib/navigation.ts';
import { repeatOf } from '../session/calls.ts';
import type { LiveSession } from '../session/live-session.ts';
import { draftFrom } from '../tools/starter.ts';
import { Button, LinkButton } from '../ui/button.tsx';
import { toast } from '../ui/toast.tsx';
import { sendCall, visit } from './requests.tsx';
import { addressOf } from './target.ts';

type Repeatable = EventOf<'discover' | 'tools' | 'call'>;

interface LinkProps {
  call: EventOf<'call'>;
  session: LiveSession;
  label?: string;
}

/** Opens the Inspector with this call filled in and not yet sent. */
export function InspectorLink({ call, session, label = 'Open in Inspector' }: LinkProps): VNode {
  const link = href('/', {
    store: call.target.domain,
    endpoint: call.target.endpoint,
    session: session.readOnly ? undefined : session.id,
    transport: call.fallback?.from ?? call.transport,
    view: 'tools',
    tool: call.tool,
    args: toJson(draftFrom(call.arguments)),
    raw: call.raw ? 1 : undefined,
  });
  return (
    <LinkButton small variant="quiet" icon="edit" href={link}>
      {label}
    </LinkButton>
  );
}

function repeat(session: LiveSession, event: Repeatable): Promise<unknown> {
  if (event.type === 'call') return sendCall(session, repeatOf(event), false);
  const target = { domain: event.target.domain, endpoint: event.target.endpoint };
  const body = event.type === 'tools' ? { ...target, transport: event.transport ?? undefined } : target;
  return visit(session, target, `/inspect/${event.type}`, body, `Asking ${addressOf(target)} again`);
}

/** Secrets are masked before they are recorded, and a mask sent in their place would only mislead. */
function isWhole(event: Repeatable): boolean {
  return event.type !== 'call' || !(event.omitted?.includes('arguments') || toJson(event.arguments).includes(MASK));
}

export function EventActions({ session, event }: { session: LiveSession; event: TimelineEvent }): VNode | null {
  const again = useAction((repeated: Repeatable) =>
    repeat(session, repeated).catch((error) => toast(asError(error).message)),
  );
  if ((event.type !== 'call' && event.type !== 'tools' && event.type !== 'discover') || !addressOf(event.target))
    return null;
  const whole = isWhole(event);
  return (
    <>
      <Button
        small
        variant="quiet"
        icon="refresh"
        busy={again.busy}
        disabled={!whole}
        title={whole ? undefined : 'Part of the arguments was masked. Edit the call to fill it in.'}
        onClick={() => again.run(event)}
      >
        Send again
      </Button>
      {event.type === 'call' && <InspectorLink call={event} session={session} label="Edit" />}
    </>
  );
}
