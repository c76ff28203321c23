import type { VNode } from 'preact';
import type { Run } from '../../workers/contract/runs.ts';
import { fromRecord } from '../../workers/core/agent/progress.ts';
import { plural } from '../../workers/core/text.ts';
import { api } from '../lib/api.ts';
import { useAction } from '../lib/async.ts';
import type { LiveSession } from '../session/live-session.ts';
import { Button } from '../ui/button.tsx';
import { JsonView } from '../ui/json-view.tsx';
import { ErrorNotice, NoteCard, Notice } from '../ui/notice.tsx';
import { Tag, Verdict } from '../ui/verdict.tsx';
import { CallStep } from './call-step.tsx';
import { Evidence } from './evidence.tsx';
import { OUTCOME_NAMES } from './labels.ts';
import { Markdown } from './markdown.tsx';
import { BlameCard } from './run-tags.tsx';
import type { Step } from './steps.ts';

interface StepProps {
  step: Step;
  /** As it is now. */
  run: Run;
  session: LiveSession;
  /** The `seq` of the last call shown that has a cart, checkout or booking. */
  lastHeld: number;
}

export function Said({ run, text, cutOff }: { run: Run; text: string; cutOff?: boolean }): VNode {
  return (
    <div class="said">
      <p class="row">
        <span class="eyebrow">{run.model === 'scripted' ? 'Script' : run.model.name}</span>
        {cutOff && <Tag tone="warn">cut off, and discarded</Tag>}
      </p>
      {run.model === 'scripted' ? <p class="said-text">{text}</p> : <Markdown text={text} />}
    </div>
  );
}

export function StepView({ step, run, session, lastHeld }: StepProps): VNode {
  switch (step.type) {
    case 'run_message':
      return (
        <div class="said" data-by="person">
          <p class="eyebrow">{session.readOnly ? 'Task' : 'You'}</p>
          <p class="said-text">{step.text}</p>
        </div>
      );
    case 'run_turn':
      return <Said run={run} text={step.text} cutOff={step.cut_off} />;
    case 'call':
      return <CallStep call={step} session={session} outdated={step.seq < lastHeld} />;
    case 'run_skipped_call':
      return (
        <div class="call-step">
          <p class="row">
            <Verdict status="warn" />
            <code class="call-step-name">{step.tool}</code>
          </p>
          <NoteCard note={step.reason} />
        </div>
      );
    case 'run_status':
      if (!step.run.pending) return <Ending run={fromRecord(step.run)} />;
      return (
        <Approval
          run={run}
          pending={step.run.pending}
          open={run.pending?.id === step.run.pending.id && !session.readOnly}
        />
      );
  }
}

function Ending({ run }: { run: Run }): VNode {
  const hasDoubt = run.evidence.some(({ valid, result }) => !valid || result !== 'accepted');
  return (
    <>
      {run.blame ? <BlameCard run={run} /> : <Summary run={run} />}
      {(run.blame || hasDoubt) && <Evidence run={run} />}
    </>
  );
}

function Summary({ run }: { run: Run }): VNode {
  const cancelled = run.status === 'cancelled';
  return (
    <p class="run-ending">
      <Verdict
        status={cancelled ? 'skip' : run.outcome === 'none' || run.problems.length > 0 ? 'warn' : 'pass'}
        label={cancelled ? 'Canceled' : 'Finished'}
      />
      {cancelled && 'Canceled · '}
      {OUTCOME_NAMES[run.outcome]} {run.tasks.length > 1 ? `at turn ${run.turns}` : `in ${plural(run.turns, 'turn')}`}
      {run.problems.length > 0 && `, with ${plural(run.problems.length, 'problem')}`}
    </p>
  );
}

function Approval({ run, pending, open }: { run: Run; pending: NonNullable<Run['pending']>; open: boolean }): VNode {
  const answer = useAction((approve: boolean) => api.post(`/runs/${run.id}/approvals/${pending.id}`, { approve }));
  const [warning, covers] =
    pending.needs === 'allow_tools'
      ? [
          'Cartwright cannot know what this tool does. It could place an order.',
          'this tool for the rest of the session',
        ]
      : ['This call may place a real order.', 'this one call'];
  return (
    <Notice tone="warn">
      <p role={open ? 'alert' : undefined}>
        <strong>{open ? warning : 'The run stopped to ask for approval.'}</strong> <code>{pending.tool}</code> at{' '}
        <code>{run.domain}</code>
        {open && ` has not been sent. An approval covers ${covers}.`}
      </p>
      {open && (
        <>
          <JsonView value={pending.arguments} />
          <ErrorNotice error={answer.error} />
          <div class="row">
            <Button disabled={answer.busy} onClick={() => answer.run(false)}>
              Decline
            </Button>
            <Button variant="danger" disabled={answer.busy} onClick={() => answer.run(true)}>
              Approve and send
            </Button>
          </div>
        </>
      )}
    </Notice>
  );
}
