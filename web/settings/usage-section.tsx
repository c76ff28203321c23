import type { VNode } from 'preact';
import type { Usage } from '../../workers/contract/settings.ts';
import { formatCount } from '../../workers/core/text.ts';
import { api } from '../lib/api.ts';
import { useLoad } from '../lib/async.ts';
import { Card } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { Ago } from '../ui/time.tsx';
import './usage-section.css';

function Meter({ label, used, limit }: { label: string } & Usage['runs']): VNode {
  return (
    <div class="usage">
      <h3 class="eyebrow">{label}</h3>
      <p>
        <strong class="num">{formatCount(Math.round(used))}</strong>{' '}
        <span class="muted">{limit === null ? 'with no limit' : `of ${formatCount(limit)}`}</span>
      </p>
      {limit !== null && <progress aria-label={label} value={used} max={limit || 1} />}
    </div>
  );
}

export function UsageSection(): VNode {
  const usage = useLoad((signal) => api.get<Usage>('/usage', signal));
  return (
    <Card
      title="Today's usage"
      lead={
        usage.data && (
          <>
            The count starts again <Ago time={usage.data.resets_at} />.
          </>
        )
      }
    >
      <Loaded load={usage}>
        {({ runs, browser_seconds }) => (
          <div class="columns">
            <Meter label="Runs" {...runs} />
            <Meter label="Browser seconds" {...browser_seconds} />
          </div>
        )}
      </Loaded>
    </Card>
  );
}
