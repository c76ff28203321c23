import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Exchange } from '../../workers/contract/common.ts';
import { toCurl } from '../../workers/core/http/curl.ts';
import { requestLine } from '../../workers/core/reporters/evidence.ts';
import { RequestView, ResponseView } from '../timeline/exchange-view.tsx';
import { Button } from '../ui/button.tsx';
import { CopyButton } from '../ui/copy.tsx';
import { Tabs } from '../ui/tabs.tsx';

const TABS = [
  { id: 'response', label: 'Response' },
  { id: 'request', label: 'Request' },
] as const;

/** The exchange that shows a finding. It is drawn only when asked for, since bodies can be large. */
export function Evidence({ exchange }: { exchange: Exchange }): VNode {
  const [open, setOpen] = useState(false);
  const [tab, setTab] = useState<(typeof TABS)[number]['id']>('response');
  return (
    <>
      <div class="row">
        <Button small aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? 'Hide' : 'Show'} the exchange
        </Button>
        <code class="muted small audit-wrap">{requestLine(exchange)}</code>
      </div>
      {open && (
        <div class="card">
          <Tabs
            label="Parts of the exchange"
            tabs={TABS}
            selected={tab}
            onSelect={setTab}
            actions={<CopyButton text={() => toCurl(exchange)}>Copy as curl</CopyButton>}
          >
            <div class="stack pad">
              {tab === 'response' ? <ResponseView exchange={exchange} /> : <RequestView exchange={exchange} />}
            </div>
          </Tabs>
        </div>
      )}
    </>
  );
}
