import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { WebmcpReply } from '../../workers/contract/browser.ts';
import { Dialog } from '../ui/dialog.tsx';
import { GradeBadge } from '../ui/grade.tsx';
import { SafeLink } from '../ui/safe.tsx';
import { Tag } from '../ui/verdict.tsx';

const API_NAMES = { native: "Read with the browser's own API", polyfill: 'Read with a polyfill' };

/** The page as our browser has it. `children` are the controls for opening it again. */
export function PageSummary({ page, children }: { page: WebmcpReply | undefined; children: ComponentChildren }): VNode {
  return (
    <div class="webmcp-summary">
      {page?.screenshot && <Screenshot page={page} source={page.screenshot} />}
      <div class="stack tight grow">
        {children}
        <p class="muted small">
          WebMCP tools belong to the page and run in the buyer's browser. They are not part of UCP.
        </p>
        {page?.api && (
          <div class="row small">
            {page.quality && <GradeBadge grade={page.quality.grade} />}
            <Tag tone={page.model_context ? 'pass' : 'warn'}>
              {page.model_context ? 'Uses' : 'Does not use'} document.modelContext
            </Tag>
            <Tag>{API_NAMES[page.api]}</Tag>
            {page.attempts > 1 && <Tag tone="warn">Slow: loaded twice</Tag>}
            <SafeLink href={page.url}>{page.title || 'Open the page'}</SafeLink>
          </div>
        )}
      </div>
    </div>
  );
}

function Screenshot({ page, source }: { page: WebmcpReply; source: string }): VNode {
  const [enlarged, setEnlarged] = useState(false);
  const picture = <img src={source} alt="The page in our browser" width="1200" height="750" />;
  return (
    <>
      <button type="button" class="webmcp-thumbnail" title="Enlarge the screenshot" onClick={() => setEnlarged(true)}>
        {picture}
      </button>
      {enlarged && (
        <Dialog title={page.title || 'The page'} onClose={() => setEnlarged(false)} wide>
          <div class="webmcp-screenshot">{picture}</div>
        </Dialog>
      )}
    </>
  );
}
