import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { EventOf } from '../../workers/contract/timeline.ts';
import { describeMessages, isErrorOutcome, readMessages } from '../../workers/core/ucp/messages.ts';
import { refusalIn } from '../../workers/core/ucp/refusal.ts';
import { InspectorLink } from '../inspector/event-actions.tsx';
import { formatDuration } from '../lib/format.ts';
import type { LiveSession } from '../session/live-session.ts';
import { Outcome } from '../timeline/outcome.tsx';
import { Button } from '../ui/button.tsx';
import { JsonView } from '../ui/json-view.tsx';
import { Notice } from '../ui/notice.tsx';
import { Tag, Verdict } from '../ui/verdict.tsx';
import { PayloadCards } from './payload-cards.tsx';

interface Props {
  call: EventOf<'call'>;
  session: LiveSession;
  /** A later call has a newer cart, checkout or booking to show. */
  outdated: boolean;
}

/** One call: a line, whatever went wrong, and what the store answered as cards. */
export function CallStep({ call, session, outdated }: Props): VNode {
  const [raw, setRaw] = useState(false);
  const refused = call.ok && isErrorOutcome(call.payload);
  const flawed = refusalIn(call.tool, call.payload) || call.problems.length > 0 || call.fallback !== null;
  return (
    <section class="call-step" aria-label={`Call ${call.seq}: ${call.tool}`}>
      <header class="row">
        <Verdict status={call.ok ? (flawed ? 'warn' : 'pass') : 'fail'} />
        <code class="call-step-name">{call.tool}</code>
        {call.transport && <Tag>{call.transport}</Tag>}
        <span class="muted small num grow">{formatDuration(call.duration_ms)}</span>
        <Button small variant="quiet" aria-expanded={raw} onClick={() => setRaw(!raw)}>
          JSON
        </Button>
        <InspectorLink call={call} session={session} />
      </header>
      <Outcome reply={{ ...call, advice: [] }} />
      {refused && !call.problems.some(({ code }) => code === 'variant_mismatch') && (
        <Notice tone="warn">
          <p>The store answered with an error: {describeMessages(readMessages(call.payload))}</p>
        </Notice>
      )}
      {raw && (
        <div class="columns">
          <div class="stack tight">
            <span class="eyebrow">Arguments</span>
            <JsonView value={call.arguments} />
          </div>
          <div class="stack tight">
            <span class="eyebrow">Reply</span>
            <JsonView value={call.payload ?? call.result} />
          </div>
        </div>
      )}
      {call.ok && !refused && <PayloadCards payload={call.payload} outdated={outdated} />}
    </section>
  );
}
