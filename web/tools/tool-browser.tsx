import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import type { CallReply } from '../../workers/contract/call.ts';
import type { EventOf } from '../../workers/contract/timeline.ts';
import type { Tool } from '../../workers/contract/tools.ts';
import { asObject, tryParse } from '../../workers/core/json.ts';
import { plural } from '../../workers/core/text.ts';
import type { ViewProps } from '../inspector/view.ts';
import { useDraft } from '../lib/drafts.ts';
import { setQuery } from '../lib/navigation.ts';
import { GradeBadge } from '../ui/grade.tsx';
import { Empty } from '../ui/states.tsx';
import { VirtualList } from '../ui/virtual-list.tsx';
import { knownIds } from './known-ids.ts';
import { draftFrom, starterFor } from './starter.ts';
import { type DetailTab, ToolDetail, toText } from './tool-detail.tsx';
import './tools.css';

const ROW_HEIGHT = 30;
const NO_CALLS: readonly EventOf<'call'>[] = [];

interface ListProps {
  tools: readonly Tool[];
  current: Tool;
  graded: boolean;
  onPick: (tool: Tool) => void;
}

function ToolList({ tools, current, graded, onPick }: ListProps): VNode {
  const [filter, setFilter] = useState('');
  const shown = useMemo(() => {
    const wanted = filter.trim().toLowerCase();
    return tools.filter(({ name }) => name.toLowerCase().includes(wanted));
  }, [tools, filter]);
  return (
    <div class="tool-list">
      <input
        type="search"
        aria-label="Filter the tools"
        placeholder={`Filter ${plural(tools.length, 'tool')}`}
        value={filter}
        onInput={(event) => setFilter(event.currentTarget.value)}
      />
      {shown.length === 0 ? (
        <p class="muted pad">No tool has that in its name.</p>
      ) : (
        <VirtualList
          label="Tools"
          items={shown}
          rowHeight={ROW_HEIGHT}
          selected={shown.indexOf(current)}
          onSelect={onPick}
        >
          {({ name, quality }) => (
            <span class="tool-row">
              <span class="mono grow truncate" title={name}>
                {name}
              </span>
              {graded && <GradeBadge grade={quality.grade} />}
            </span>
          )}
        </VirtualList>
      )}
    </div>
  );
}

interface BrowserProps extends Pick<ViewProps, 'tools' | 'call'> {
  /** The session's calls to this store. They bring back the last reply, and supply ids for the form. */
  calls?: readonly EventOf<'call'>[];
  /** False where the schemas are ours, and their grades say nothing of the store. */
  graded?: boolean;
  /** What can be done next with a reply. */
  afterReply?: (reply: CallReply) => ComponentChildren;
}

/** A list of tools beside the selected one's form and reply. Keeps `tool` in the address, and takes `args` from it. */
export function ToolBrowser({ tools, call, calls = NO_CALLS, graded = true, afterReply }: BrowserProps): VNode {
  const { query } = useLocation();
  // A flawed list may hold one name twice.
  const [picked, setPicked] = useState<Tool>();
  const named = tools.filter(({ name }) => name === query.tool);
  const tool = named.find((each) => each === picked) ?? named[0] ?? tools[0];
  const name = tool?.name ?? '';
  const [tab, setTab] = useDraft<DetailTab>('tool tab', 'form');
  const [replies, setReplies] = useState(new Map<string, { reply: CallReply; position: number }>());
  const ids = useMemo(() => knownIds(calls), [calls]);
  const ownCalls = calls.filter((event) => event.tool === name);
  const lastCall = ownCalls.at(-1);
  const firstText = useMemo(
    () =>
      toText(lastCall ? draftFrom(lastCall.arguments) : asObject(starterFor(tool?.input_schema, tool?.input_schema))),
    [tool],
  );
  // A page's tool may share its name with one of the endpoint's, but MCP and REST take the same arguments.
  const place = [query.session, query.store ?? query.endpoint, query.transport === 'webmcp', name].join(' ');
  const [text, setText] = useDraft(`arguments ${place}`, firstText);
  const [raw, setRaw] = useDraft(`raw ${place}`, lastCall?.raw === true);

  useLayoutEffect(() => {
    if (query.args === undefined) return;
    if (query.tool === name) {
      setText(toText(tryParse(query.args)) ?? query.args);
      setRaw(query.raw !== undefined);
    }
    setQuery({ args: null, raw: null });
  }, [query.args]);

  if (!tool) return <Empty title="The store lists no tools">It answered, but with an empty list.</Empty>;

  const pick = (next: Tool): void => {
    setPicked(next);
    setQuery({ tool: next.name });
  };
  const callAndKeep: ViewProps['call'] = async (...request) => {
    const answer = await call(...request);
    if (answer) setReplies((all) => new Map(all).set(name, { reply: answer, position: ownCalls.length + 1 }));
    return answer;
  };
  // A reply is fuller than its record, so it is shown until a later call turns up in the timeline.
  const kept = replies.get(name);
  const reply = kept && kept.position >= ownCalls.length ? kept.reply : lastCall;
  return (
    <div class="tool-browser">
      <ToolList tools={tools} current={tool} graded={graded} onPick={pick} />
      <ToolDetail
        key={name}
        tool={tool}
        graded={graded}
        text={text}
        onText={setText}
        raw={raw}
        onRaw={setRaw}
        tab={tab}
        onTab={setTab}
        ids={ids}
        call={callAndKeep}
        reply={reply}
      >
        {reply && afterReply?.(reply)}
      </ToolDetail>
    </div>
  );
}
