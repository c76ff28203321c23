import type { VNode } from 'preact';
import type { WebmcpReply } from '../../workers/contract/browser.ts';
import type { Tool, ToolsReply } from '../../workers/contract/tools.ts';
import { plural } from '../../workers/core/text.ts';
import type { ViewProps } from '../inspector/view.ts';
import { useLoad } from '../lib/async.ts';
import { GradeBadge } from '../ui/grade.tsx';
import { Fold } from '../ui/page.tsx';

const MAX_LISTED = 50;

/** The page's tools next to those that the store offers over UCP. */
export function BesideUcp({ page, store, visit }: Pick<ViewProps, 'store' | 'visit'> & { page: WebmcpReply }): VNode {
  const hasUcp = store.discovery?.ok === true;
  const { data, loading } = useLoad(
    async () => (hasUcp ? visit<ToolsReply>('/inspect/tools', store.target, 'Listing the UCP tools') : null),
    [store.address, hasUcp],
  );
  const ucpTools = data?.tools ?? [];
  const counted = loading ? 'UCP tools' : plural(ucpTools.length, 'UCP tool');
  return (
    <Fold summary={`${plural(page.tools.length, 'page tool')} beside ${hasUcp ? counted : 'no UCP profile'}`}>
      <div class="columns">
        <ToolNames title="On the page (WebMCP)" tools={page.tools} none="None." />
        <ToolNames
          title={`At the store's endpoint (UCP${data?.transport ? `, ${data.transport.toUpperCase()}` : ''})`}
          tools={ucpTools}
          none={
            data?.failure?.message ?? (hasUcp ? 'None listed.' : 'This site has no UCP profile that we could read.')
          }
        />
      </div>
    </Fold>
  );
}

function ToolNames({ title, tools, none }: { title: string; tools: readonly Tool[]; none: string }): VNode {
  return (
    <section class="stack tight" aria-label={title}>
      <h3 class="eyebrow">{title}</h3>
      {tools.length === 0 && <p class="muted">{none}</p>}
      <ul class="webmcp-names plain">
        {tools.slice(0, MAX_LISTED).map(({ name, description, quality }) => (
          <li key={name} class="row nowrap" title={description}>
            <GradeBadge grade={quality.grade} /> <span class="mono small truncate">{name}</span>
          </li>
        ))}
      </ul>
      {tools.length > MAX_LISTED && <p class="muted small">And {plural(tools.length - MAX_LISTED, 'other')}.</p>}
    </section>
  );
}
