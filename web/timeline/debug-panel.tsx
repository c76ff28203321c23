import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Exchange } from '../../workers/contract/common.ts';
import type { EventOf } from '../../workers/contract/timeline.ts';
import { toCurl } from '../../workers/core/http/curl.ts';
import { clip } from '../../workers/core/text.ts';
import { describeMessages } from '../../workers/core/ucp/messages.ts';
import { refusalIn } from '../../workers/core/ucp/refusal.ts';
import { readResource } from '../../workers/core/ucp/resource.ts';
import { formatDuration } from '../lib/format.ts';
import { Button } from '../ui/button.tsx';
import { CopyButton } from '../ui/copy.tsx';
import { JsonView } from '../ui/json-view.tsx';
import { Notice } from '../ui/notice.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { RequestView, ResponseView } from './exchange-view.tsx';
import { Outcome } from './outcome.tsx';
import { pathOf, type Row } from './rows.ts';

const TABS = [
  { id: 'response', label: 'Response' },
  { id: 'request', label: 'Request' },
  { id: 'event', label: 'Event' },
] as const;
type Tab = (typeof TABS)[number]['id'];

function exchangeName({ request, response, transport, duration_ms }: Exchange): string {
  const rpcMethod = transport === 'mcp' && /"method":\s*"([^"]{1,60})"/.exec(request.body?.slice(0, 200) ?? '')?.[1];
  const what = rpcMethod || `${request.method} ${pathOf(request.url)}`;
  return `${what} · ${response?.status ?? 'no reply'} · ${formatDuration(duration_ms)}`;
}

function Refusal({ tool, payload }: EventOf<'call'>): VNode | null {
  const code = refusalIn(tool, payload);
  if (!code) return null;
  const errors = readResource(payload).messages.filter(({ type }) => type === 'error');
  return (
    <Notice tone="warn">
      <p>
        <strong>The store turned this down.</strong> {clip(describeMessages(errors), 1000) || <code>{code}</code>}
      </p>
    </Notice>
  );
}

interface DebugProps {
  row: Row;
  recoveredBy: number | undefined;
  onClose: () => void;
  children: ComponentChildren;
}

export function DebugPanel({ row, recoveredBy, onClose, children }: DebugProps): VNode {
  const { event } = row;
  const [chosenTab, setTab] = useState<Tab>(row.event.type === 'webhook' ? 'request' : 'response');
  const [chosen, setChosen] = useState<{ row: Row; id: string }>();
  const picked = chosen?.row === row ? event.exchanges.find(({ id }) => id === chosen.id) : undefined;
  const exchange = picked ?? row.exchanges.at(-1) ?? event.exchanges.at(-1);
  const tab = exchange ? chosenTab : 'event';

  const actions = (
    <>
      {children}
      {exchange && <CopyButton text={() => toCurl(exchange)}>Copy as curl</CopyButton>}
      <Button small variant="quiet" icon="close" label="Close the event" onClick={onClose} />
    </>
  );
  return (
    <section class="debug" aria-label={`Event ${event.seq}`}>
      <Tabs
        label="Parts of the event"
        tabs={exchange ? TABS : TABS.slice(2)}
        selected={tab}
        onSelect={setTab}
        actions={actions}
      >
        <div class="stack debug-body" key={event.seq}>
          {'ok' in event && tab !== 'request' && <Outcome reply={event} />}
          {event.type === 'call' && event.ok && tab !== 'request' && <Refusal {...event} />}
          {recoveredBy !== undefined && (
            <Notice tone="pass">Recovered: the same tool worked in event {recoveredBy}.</Notice>
          )}
          {event.omitted && <Notice>Too large to keep: {event.omitted.join(', ')}.</Notice>}
          {tab !== 'event' && event.exchanges.length > 1 && (
            <select
              class="mono"
              aria-label="Exchange"
              value={exchange?.id}
              onChange={({ currentTarget }) => setChosen({ row, id: currentTarget.value })}
            >
              {event.exchanges.map((each, index) => (
                <option key={each.id} value={each.id}>
                  {index + 1} of {event.exchanges.length}: {exchangeName(each)}
                </option>
              ))}
            </select>
          )}
          {exchange && tab === 'response' && <ResponseView key={exchange.id} exchange={exchange} />}
          {exchange && tab === 'request' && <RequestView key={exchange.id} exchange={exchange} />}
          {tab === 'event' && <JsonView value={event} />}
        </div>
      </Tabs>
    </section>
  );
}
