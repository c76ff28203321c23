import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CallReply } from '../../workers/contract/call.ts';
import { readMessages } from '../../workers/core/ucp/messages.ts';
import { refusalIn } from '../../workers/core/ucp/refusal.ts';
import { readResource } from '../../workers/core/ucp/resource.ts';
import { formatDuration } from '../lib/format.ts';
import { Outcome } from '../timeline/outcome.tsx';
import { JsonView } from '../ui/json-view.tsx';
import { Notice } from '../ui/notice.tsx';
import { Empty } from '../ui/states.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { SEVERITY_TONES, Tag, Verdict } from '../ui/verdict.tsx';

const MESSAGES_SHOWN = 20;
const TABS = [
  { id: 'payload', label: 'Reply' },
  { id: 'result', label: 'Raw result' },
] as const;

function Summary({ reply }: { reply: CallReply }): VNode {
  const duration = reply.exchanges.reduce((sum, exchange) => sum + exchange.duration_ms, 0);
  const facts = [
    reply.transport?.toUpperCase(),
    reply.exchanges.at(-1)?.response?.status,
    duration > 0 && formatDuration(duration),
  ];
  const { status } = readResource(reply.payload);
  const refusal = reply.ok && refusalIn('', reply.payload);
  return (
    <p class="row small muted num" role="status">
      {status && <Tag tone="info">{status}</Tag>}
      {refusal ? (
        <Verdict status="warn" label="Turned down" />
      ) : (
        <Verdict status={reply.ok ? 'pass' : 'fail'} label={reply.ok ? 'Answered' : 'Failed'} />
      )}
      {facts.filter(Boolean).join(' · ')}
    </p>
  );
}

/** `children` are whatever can be done next with this reply. */
export function CallResult({ reply, children }: { reply: CallReply | undefined; children?: ComponentChildren }): VNode {
  const [tab, setTab] = useState<'payload' | 'result'>('payload');
  const shown = reply && (tab === 'payload' ? (reply.payload ?? reply.result) : reply.result);
  return (
    <section class="tool-pane" aria-label="Reply">
      <Tabs
        label="Parts of the reply"
        tabs={TABS}
        selected={tab}
        onSelect={setTab}
        actions={reply && <Summary reply={reply} />}
      >
        {reply ? (
          <div class="stack tool-pane-body">
            <Outcome reply={reply} />
            {reply.ok &&
              readMessages(reply.payload)
                .slice(0, MESSAGES_SHOWN)
                .map(({ type, code, content, path }, index) => (
                  <Notice key={index} tone={type === 'error' ? 'warn' : SEVERITY_TONES[type]}>
                    <p>
                      {content} <code class="muted">{[code, path].filter(Boolean).join(' at ')}</code>
                    </p>
                  </Notice>
                ))}
            {children}
            {shown !== null && shown !== undefined && <JsonView value={shown} folded="ucp" />}
          </div>
        ) : (
          <Empty title="Not called yet">Send the call, and the store's answer appears here.</Empty>
        )}
      </Tabs>
    </section>
  );
}
