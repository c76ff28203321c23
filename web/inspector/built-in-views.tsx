import type { VNode } from 'preact';
import { ToolBrowser } from '../tools/tool-browser.tsx';
import { Snippet } from '../ui/copy.tsx';
import { Notice } from '../ui/notice.tsx';
import { NextSteps } from './slots.tsx';
import type { ViewProps } from './view.ts';

export function ToolsView({ store, sessionId, transport, tools, call, calls }: ViewProps): VNode {
  return (
    <ToolBrowser
      tools={tools}
      call={call}
      calls={calls}
      graded={transport !== 'rest'}
      afterReply={(reply) => <NextSteps store={store} sessionId={sessionId} failure={reply.failure} reply={reply} />}
    />
  );
}

export function A2aView({ store }: ViewProps): VNode {
  const entries = store.discovery?.endpoints.filter(({ transport }) => transport === 'a2a') ?? [];
  return (
    <div class="stack">
      {entries.map(({ service, url }, index) => (
        <div key={index} class="stack tight">
          <h2 class="mono">{service}</h2>
          {url ? <Snippet text={url} label="the address" /> : <p class="muted">This entry gives no address.</p>}
        </div>
      ))}
      <Notice>The store declares this address for Agent2Agent. Cartwright does not connect to it.</Notice>
    </div>
  );
}
