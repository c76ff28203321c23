import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { useLocation, useRoute } from 'preact-iso/router';
import type { Run } from '../../workers/contract/runs.ts';
import { fromRecord, hasEnded, isActive } from '../../workers/core/agent/progress.ts';
import { TrialVerdict } from '../evals/trial-verdict.tsx';
import { InspectorLink } from '../inspector/event-actions.tsx';
import { api } from '../lib/api.ts';
import { useLoad } from '../lib/async.ts';
import { href, setQuery, useTitle } from '../lib/navigation.ts';
import { type LiveSession, useLiveSession } from '../session/live-session.ts';
import { ExportMenu, ShareButton } from '../session/session-actions.tsx';
import { Timeline } from '../timeline/timeline.tsx';
import { LinkButton } from '../ui/button.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { Waiting } from '../ui/states.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { Tag } from '../ui/verdict.tsx';
import { StepView } from './conversation.tsx';
import { FollowUp } from './follow-up.tsx';
import { Handoff, lastWord } from './handoff.tsx';
import { CONNECTIONS, isEvaluation, modelLabel } from './labels.ts';
import { LiveTurn, useStreamedText } from './live-turn.tsx';
import { ReplayControls } from './replay-controls.tsx';
import { RunRail } from './run-rail.tsx';
import { StatusTag } from './run-tags.tsx';
import { ofType, stepsOf, stopsOf } from './steps.ts';
import '../inspector/workbench.css';
import './agent.css';

const TABS = [
  { id: 'conversation', label: 'Conversation' },
  { id: 'timeline', label: 'Timeline' },
] as const;
const NEAR_BOTTOM_PX = 80;

export function RunPage(): VNode {
  const { id = '' } = useRoute().params;
  const { data, error } = useLoad((signal) => api.get<Run>(`/runs/${encodeURIComponent(id)}`, signal), [id]);
  if (error) return <Missing error={error} />;
  return data ? <SessionRun id={id} source={data.session_id} kind="sessions" /> : <Waiting />;
}

export function SharedRunPage(): VNode {
  const { id = '', token = '' } = useRoute().params;
  return <SessionRun id={id} source={token} kind="shares" />;
}

function Missing({ error }: { error: Error | null }): VNode {
  return (
    <Page title="This run is not here" width="narrow" lead="Its session may have been deleted, or its link revoked.">
      <ErrorNotice error={error} />
      <a href="/agent">Start a run</a>
    </Page>
  );
}

function SessionRun({ id, source, kind }: { id: string; source: string; kind: 'sessions' | 'shares' }): VNode {
  const session = useLiveSession(source, kind);
  const draft = useStreamedText(session, id);
  const { query } = useLocation();
  const all = session.events.value;
  const own = useMemo(() => all.filter((event) => event.run_id === id), [all, id]);
  const stops = useMemo(() => stopsOf(stepsOf(own)), [own]);
  const step = Number(query.step) >= 1 ? Math.min(Math.floor(Number(query.step)), stops.length) : undefined;
  const lastSeq = step === undefined ? Infinity : (stops[step - 1] ?? 0);
  const events = useMemo(() => own.filter(({ seq }) => seq <= lastSeq), [own, lastSeq]);
  const recorded = ofType(own, 'run_status').at(-1)?.run;
  const run = recorded && fromRecord(recorded);

  const state = session.state.value;
  if (state === 'gone' || (!run && state === 'live')) return <Missing error={session.error.value} />;
  if (!run) return <Waiting>Reading the run…</Waiting>;
  const lastHeld = lastWord(events, session, step !== undefined);
  const live = step === undefined && !session.readOnly;
  const tab = query.view === 'timeline' ? 'timeline' : 'conversation';
  return (
    <div class="workbench run" data-status={run.status} data-outcome={run.outcome}>
      <RunBar run={run} session={session} />
      <Tabs
        class="stage"
        label="Views of the run"
        tabs={TABS}
        selected={tab}
        onSelect={(view) => setQuery({ view: view === 'timeline' ? view : null })}
        actions={tab === 'conversation' && hasEnded(run) && <ReplayControls step={step} count={stops.length} />}
      >
        {tab === 'timeline' ? (
          <Timeline
            session={session}
            actions={(event) => event.type === 'call' && <InspectorLink call={event} session={session} />}
          />
        ) : (
          <Following replaying={step !== undefined}>
            {stepsOf(events).map((shown) => (
              <StepView key={shown.seq} step={shown} run={run} session={session} lastHeld={lastHeld} />
            ))}
            {live && isActive(run) && <LiveTurn run={run} events={events} draft={draft} />}
            {step === undefined && hasEnded(run) && <Handoff events={events} session={session} />}
            {live && hasEnded(run) && isEvaluation(run.comparison_id) && <TrialVerdict run={run} />}
          </Following>
        )}
      </Tabs>
      {live && <FollowUp run={run} />}
      <RunRail run={run} events={events} session={session} replaying={step !== undefined} />
    </div>
  );
}

function RunBar({ run, session }: { run: Run; session: LiveSession }): VNode {
  useTitle(run.task);
  return (
    <header class="workbench-bar">
      <div class="row">
        <h1 class="run-title mono truncate">{run.domain}</h1>
        <span role="status">
          <StatusTag run={run} />
        </span>
        {session.readOnly && <Tag tone="info">read-only, masked</Tag>}
        {session.state.value === 'offline' && <Tag tone="warn">reconnecting</Tag>}
        <p class="muted run-facts">
          {modelLabel(run.model)} · {CONNECTIONS[run.connection]}
        </p>
        <div class="row run-actions">
          {!session.readOnly && run.comparison_id && (
            <LinkButton variant="quiet" href={`/agent/compare/${run.comparison_id}`}>
              {isEvaluation(run.comparison_id) ? 'Evaluation' : 'Comparison'}
            </LinkButton>
          )}
          {!session.readOnly && <ShareButton session={session} page={`/runs/${run.id}`} />}
          <ExportMenu session={session} />
          <LinkButton variant="quiet" icon="plus" href={href('/agent', { store: run.domain, task: run.task })}>
            New run
          </LinkButton>
        </div>
      </div>
      <ErrorNotice error={session.state.value === 'denied' ? session.error.value : null} />
    </header>
  );
}

/** Keeps the newest step in view while it grows, unless the reader has scrolled up. */
function Following({ replaying, children }: { replaying: boolean; children: ComponentChildren }): VNode {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const content = ref.current;
    const pane = content?.parentElement;
    if (!content || !pane) return;
    let height = 0;
    const observer = new ResizeObserver(() => {
      const wasAtBottom = pane.scrollTop + pane.clientHeight >= height - NEAR_BOTTOM_PX;
      height = pane.scrollHeight;
      if (wasAtBottom || replaying) pane.scrollTop = height;
    });
    observer.observe(content);
    return () => observer.disconnect();
  }, [replaying]);
  return (
    <div ref={ref} class="conversation">
      {children}
    </div>
  );
}
