import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Run } from '../../workers/contract/runs.ts';
import type { EventOf, TimelineEvent } from '../../workers/contract/timeline.ts';
import { outcomeOf, shownToModel } from '../../workers/core/agent/tool-result.ts';
import { formatCount } from '../../workers/core/text.ts';
import { estimateTokens, TOKEN_METHOD } from '../../workers/core/tokens.ts';
import { formatDuration } from '../lib/format.ts';
import { BuyerContextPanel } from '../rail/buyer-context-panel.tsx';
import { HeldPanel } from '../rail/held-panel.tsx';
import { NegotiationPanel } from '../rail/negotiation-panel.tsx';
import type { LiveSession } from '../session/live-session.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Panel } from '../ui/page.tsx';
import { Funnel } from './funnel.tsx';
import { leftBy } from './handoff.tsx';
import { ofLatestTask, ofType } from './steps.ts';

interface Props {
  run: Run;
  events: readonly TimelineEvent[];
}

interface Bar {
  name: string;
  party: 'model' | 'store';
  /** Where it starts along the axis. */
  offset?: number;
  size: number;
}

const sum = (bars: Bar[]): number => bars.reduce((total, { size }) => total + size, 0);

export function RunRail({
  run,
  events,
  session,
  replaying,
}: Props & { session: LiveSession; replaying: boolean }): VNode {
  const task = useMemo(() => ofLatestTask(events), [events]);
  const reached = useMemo(() => ofType(task, 'call').map((call) => outcomeOf(call.tool, call)), [task]);
  const isPaid = !replaying && leftBy(task, session)?.status === 'completed';
  return (
    <aside class="workbench-rail" aria-label="About the run">
      <Panel title="Funnel">
        <Funnel reached={isPaid ? [...reached, 'purchased'] : reached} />
      </Panel>
      <TimePanel run={run} events={events} />
      <TokensPanel run={run} events={events} />
      <PromptPanel ready={ofType(events, 'run_ready').at(-1)} />
      {/* These two show the session as it is now, which would give a replay's ending away. */}
      {!replaying && !session.readOnly && <BuyerContextPanel session={session} />}
      {!replaying && <HeldPanel session={session} />}
      <NegotiationPanel discovery={ofType(events, 'discover').at(-1)} />
    </aside>
  );
}

function Bars({ label, bars, format }: { label: string; bars: Bar[]; format: (size: number) => string }): VNode {
  const length = Math.max(1, ...bars.map(({ offset = 0, size }) => offset + size));
  return (
    <ol class="bars plain" aria-label={label}>
      {bars.map(({ name, party, offset = 0, size }, index) => (
        <li key={index}>
          <span class="truncate" title={name}>
            {name}
          </span>
          <span class="bars-track">
            <span
              data-party={party}
              style={{ left: `${(100 * offset) / length}%`, width: `${(100 * size) / length}%` }}
            />
          </span>
          <span class="num right">{format(size)}</span>
        </li>
      ))}
    </ol>
  );
}

/** A run does one thing at a time, so the bars lie end to end. Time spent waiting for a person is left out. */
function TimePanel({ run, events }: Props): VNode {
  const bars: Bar[] = [];
  for (const event of events) {
    const offset = (bars.at(-1)?.offset ?? 0) + (bars.at(-1)?.size ?? 0);
    if (event.type === 'call') bars.push({ name: event.tool, party: 'store', offset, size: event.duration_ms });
    if (event.type === 'run_turn' && run.model !== 'scripted') {
      bars.push({ name: `Turn ${event.turn}`, party: 'model', offset, size: event.duration_ms });
    }
  }
  const total = (party: Bar['party']): string => formatDuration(sum(bars.filter((bar) => bar.party === party)));
  const key = (
    <span class="bars-key small num">
      {run.model !== 'scripted' && <span data-party="model">Model {total('model')}</span>}
      <span data-party="store">Store {total('store')}</span>
    </span>
  );
  return (
    <Panel title="Time" aside={key}>
      {bars.length > 0 ? (
        <Bars label="Waterfall" bars={bars} format={formatDuration} />
      ) : (
        <p class="muted">Nothing has been timed yet.</p>
      )}
    </Panel>
  );
}

function tokensByTool(events: readonly TimelineEvent[]): Bar[] {
  const sizes = new Map(ofType(events, 'run_ready').map((ready) => ['Tool definitions', ready.tool_tokens]));
  for (const call of ofType(events, 'call')) {
    sizes.set(call.tool, (sizes.get(call.tool) ?? 0) + estimateTokens(shownToModel(call)));
  }
  return [...sizes].map(([name, size]): Bar => ({ name, size, party: 'store' })).sort((a, b) => b.size - a.size);
}

function TokensPanel({ run, events }: Props): VNode {
  const byTool = useMemo(() => tokensByTool(events), [events]);
  const turns = ofType(events, 'run_turn');
  const byTurn = turns.map(
    ({ turn, tokens }): Bar => ({ name: `Turn ${turn}`, party: 'model', size: tokens.input + tokens.output }),
  );
  const scripted = run.model === 'scripted';
  return (
    <Panel title="Tokens" aside={!scripted && <span class="small num">{formatCount(sum(byTurn))}</span>}>
      {!scripted && turns.length > 0 && (
        <>
          <p class="muted small">
            Each turn,{' '}
            {turns.some((turn) => turn.estimated) ? 'estimated: the provider gave no count' : 'as the provider counted'}
          </p>
          <Bars label="Tokens per turn" bars={byTurn} format={formatCount} />
        </>
      )}
      <p class="muted small" title={TOKEN_METHOD}>
        {scripted ? 'The script uses none. A model would read about:' : "Each tool's replies, estimated"}
      </p>
      {byTool.length > 0 && <Bars label="Tokens per tool" bars={byTool} format={formatCount} />}
    </Panel>
  );
}

function PromptPanel({ ready }: { ready: EventOf<'run_ready'> | undefined }): VNode | null {
  const [open, setOpen] = useState(false);
  if (!ready) return null;
  return (
    <Panel
      title="System prompt"
      aside={
        <Button small variant="quiet" onClick={() => setOpen(true)}>
          Read the prompt
        </Button>
      }
    >
      <p class="muted small">
        The <code>{ready.prompt_variant}</code> variant. A model is given it; the script does not read it.
      </p>
      {open && (
        <Dialog title="System prompt" wide onClose={() => setOpen(false)}>
          <p class="said-text">{ready.system_prompt}</p>
        </Dialog>
      )}
    </Panel>
  );
}
