import type { VNode } from 'preact';
import type { Exchange } from '../../workers/contract/common.ts';
import type { HandshakeStep } from '../../workers/contract/connections.ts';
import { RequestView, ResponseView } from '../timeline/exchange-view.tsx';
import { Prose } from '../ui/notice.tsx';
import { Fold } from '../ui/page.tsx';
import { Verdict } from '../ui/verdict.tsx';
import './connect.css';

const TITLES: Record<HandshakeStep['id'], string> = {
  resource: 'Find the issuer',
  metadata: 'Read its metadata',
  client: 'Identify as a client',
  consent: 'Ask for consent',
  token: 'Exchange the code',
  scopes: 'Check the scopes',
};

/** The OAuth handshake, step by step. A failed step has no words here, since its failure is shown beside the list. */
export function Handshake({ steps }: { steps: readonly HandshakeStep[] }): VNode | null {
  if (steps.length === 0) return null;
  return (
    <ol class="handshake plain" aria-label="OAuth handshake">
      {steps.map(({ id, status, detail }) => (
        <li key={id} data-status={status}>
          {status === 'waiting' ? <Verdict status="info" label="Next" /> : <Verdict status={status} />}
          <div>
            <strong>{TITLES[id]}</strong>
            {detail && status !== 'fail' && (
              <p class="muted small">
                <Prose text={detail} />
              </p>
            )}
          </div>
        </li>
      ))}
    </ol>
  );
}

export function HandshakeRequests({ exchanges }: { exchanges: readonly Exchange[] }): VNode | null {
  if (exchanges.length === 0) return null;
  return (
    <div class="card connect-folds">
      {exchanges.map((exchange) => (
        <Fold key={exchange.id} summary={<RequestLine exchange={exchange} />}>
          <div class="stack">
            <RequestView exchange={exchange} />
            <ResponseView exchange={exchange} />
          </div>
        </Fold>
      ))}
    </div>
  );
}

function RequestLine({ exchange: { request, response } }: { exchange: Exchange }): VNode {
  return (
    <span class="mono small truncate">
      {response?.status ?? '–'} {request.method} {request.url}
    </span>
  );
}
